-- One row per file and thing other than an #include that its compilation depends on.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    named_dependencies.kind,
    named_dependencies.name
FROM named_dependencies
INNER JOIN files ON named_dependencies.file_id = files.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
