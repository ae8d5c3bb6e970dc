-- One row per source and command that compiles it. Only a snapshot from a compiler has rows.
SELECT
    snapshots.name AS snapshot,
    files.label AS source,
    compiled_units.unit,
    compiled_units.target,
    compiled_units.header_count,
    compiled_units.project_header_count,
    compiled_units.total_lines,
    compiled_units.project_total_lines,
    compiled_units.compiled_lines,
    compiled_units.project_compiled_lines,
    compiled_units.precompiled_header,
    compiled_units.builds_precompiled,
    compiled_units.unity_source,
    compiled_units.compile_seconds
FROM compiled_units
INNER JOIN files ON compiled_units.source_id = files.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
