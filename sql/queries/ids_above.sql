-- One header, and all that may pull it in. Sure includers past :depth are left out, unless it is 0.
SELECT CAST(:file_id AS BIGINT) AS file_id
UNION ALL
SELECT file_id FROM pull_ins
WHERE header_id = :file_id AND (:depth = 0 OR depth <= :depth)
UNION ALL
SELECT file_id FROM possible_pull_ins
WHERE header_id = :file_id
