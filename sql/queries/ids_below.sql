-- One file, and all that it may pull in.
SELECT CAST(:file_id AS BIGINT) AS file_id
UNION ALL
SELECT header_id AS file_id FROM pull_ins
WHERE file_id = :file_id
UNION ALL
SELECT header_id AS file_id FROM possible_pull_ins
WHERE file_id = :file_id
