-- The ids of all that pulls one header in, or possibly does.
SELECT file_id
FROM pull_ins
WHERE header_id = :header_id
UNION ALL
SELECT file_id
FROM possible_pull_ins
WHERE header_id = :header_id
