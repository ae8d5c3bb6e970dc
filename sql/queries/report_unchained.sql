-- The pull-ins that no chain of known direct includes explains. An exact list has none.
SELECT
    files.label AS file,
    included.label AS header
FROM files
INNER JOIN pull_ins ON files.file_id = pull_ins.file_id
INNER JOIN files AS included ON pull_ins.header_id = included.file_id
INNER JOIN file_counts ON files.file_id = file_counts.file_id
WHERE
    files.snapshot_id = :snapshot_id
    AND file_counts.completeness != 'exact'
    AND pull_ins.depth IS NULL
ORDER BY files.label, included.label
