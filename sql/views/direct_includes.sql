-- One row per file and header that it is known to include directly, however many lines do so.
-- From a compiler this is the union over the build: a single source may take fewer.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    included.label AS header,
    includes.evidence,
    files.kind AS file_kind,
    included.kind AS header_kind,
    files.page_key AS file_key,
    included.page_key AS header_key,
    includes.line,
    includes.condition,
    includes.charged_lines
FROM includes
INNER JOIN files ON includes.file_id = files.file_id
INNER JOIN files AS included ON includes.header_id = included.file_id
-- Naming both sides lets a filter on the snapshot narrow either one.
INNER JOIN snapshots
    ON files.snapshot_id = snapshots.snapshot_id AND included.snapshot_id = snapshots.snapshot_id
