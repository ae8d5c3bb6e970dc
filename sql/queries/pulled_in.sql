-- What one file pulls in, surely or possibly.
SELECT
    files.label,
    files.kind,
    pull_ins.depth,
    0 AS is_possible
FROM pull_ins
INNER JOIN files ON pull_ins.header_id = files.file_id
WHERE pull_ins.file_id = :file_id
UNION ALL
SELECT
    files.label,
    files.kind,
    NULL AS depth,
    1 AS is_possible
FROM possible_pull_ins
INNER JOIN files ON possible_pull_ins.header_id = files.file_id
WHERE possible_pull_ins.file_id = :file_id
