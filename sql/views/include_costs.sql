-- One row per direct include in the project's own files, with what cutting it would save.
-- An include that a compiler flag forces has no line to cut, and so no row.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    included.label AS header,
    includes.saved_inclusions,
    includes.saved_project_inclusions,
    includes.saving,
    included.kind AS header_kind,
    files.page_key AS file_key,
    included.page_key AS header_key,
    includes.line,
    includes.condition,
    includes.saved_lines,
    includes.saved_project_lines,
    includes.saved_seconds,
    includes.repeat_count,
    includes.is_own_header
FROM includes
INNER JOIN files ON includes.file_id = files.file_id
INNER JOIN files AS included ON includes.header_id = included.file_id
-- Naming both sides lets a filter on the snapshot narrow either one.
INNER JOIN snapshots
    ON files.snapshot_id = snapshots.snapshot_id AND included.snapshot_id = snapshots.snapshot_id
WHERE files.kind != 'external' AND includes.evidence != 'forced'
