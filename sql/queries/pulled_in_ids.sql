-- The ids of all that one file pulls in, and if asked, of all that it possibly does.
SELECT header_id
FROM pull_ins
WHERE file_id = :file_id
UNION ALL
SELECT header_id
FROM possible_pull_ins
WHERE file_id = :file_id AND :possible
