-- The files that may pull in one header, but by no known sure chain.
SELECT file_id FROM pull_ins
WHERE header_id = :file_id AND depth IS NULL
UNION ALL
SELECT file_id FROM possible_pull_ins
WHERE header_id = :file_id
