-- One row per header, with what it costs and how much a change to it rebuilds.
SELECT
    snapshots.name AS snapshot,
    files.label AS header,
    file_counts.includer_count,
    file_counts.source_count,
    file_counts.source_percent,
    files.kind AS header_kind,
    files.page_key AS header_key,
    file_counts.added_lines AS total_lines,
    file_counts.brought_lines,
    file_counts.brought_project_lines,
    file_counts.brought_seconds,
    file_counts.is_named,
    file_counts.rebuild_lines,
    file_counts.rebuild_seconds,
    file_counts.change_count,
    file_counts.churn
FROM files
INNER JOIN file_counts ON files.file_id = file_counts.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
WHERE files.kind != 'source' OR file_counts.includer_count > 0
