-- One row per source or header of the project, with how much it pulls in and how sure that is.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    files.kind AS file_kind,
    file_counts.direct_count,
    file_counts.header_count,
    file_counts.project_header_count,
    file_counts.unnamed_count,
    file_counts.completeness,
    files.path,
    files.directory,
    files.page_key AS file_key,
    file_counts.doubt,
    file_counts.remedy,
    file_counts.possible_count,
    file_counts.line_count,
    file_counts.total_lines,
    file_counts.project_total_lines,
    file_counts.further_doubt,
    file_counts.compiled_lines,
    file_counts.compile_seconds,
    file_counts.header_seconds,
    file_counts.is_estimate,
    file_counts.change_count
FROM files
INNER JOIN file_counts ON files.file_id = file_counts.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
WHERE files.kind != 'external'
