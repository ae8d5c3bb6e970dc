-- One row per header: the project's own, externals, and any source that is included.
SELECT
    snapshots.name AS snapshot,
    files.label AS header,
    files.name,
    files.path,
    files.directory,
    files.kind AS header_kind,
    files.page_key AS header_key,
    file_counts.line_count
FROM files
INNER JOIN file_counts ON files.file_id = file_counts.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
WHERE files.kind != 'source' OR file_counts.includer_count > 0
