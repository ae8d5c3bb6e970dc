-- One row per source and target that compiles it, where the command's output path names one.
SELECT DISTINCT
    snapshots.name AS snapshot,
    files.label AS source,
    compiled_units.target
FROM compiled_units
INNER JOIN files ON compiled_units.source_id = files.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
WHERE compiled_units.target IS NOT NULL
