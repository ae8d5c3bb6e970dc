-- One row per file and header that it pulls in, directly or not. A file never lists itself.
-- It holds for Doxygen's macros or the compiler's build; possible_includes has what others add.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    included.label AS header,
    pull_ins.depth,
    files.kind AS file_kind,
    included.kind AS header_kind,
    files.page_key AS file_key,
    included.page_key AS header_key
FROM pull_ins
INNER JOIN files ON pull_ins.file_id = files.file_id
INNER JOIN files AS included ON pull_ins.header_id = included.file_id
-- Naming both sides lets a filter on the snapshot narrow either one.
INNER JOIN snapshots
    ON files.snapshot_id = snapshots.snapshot_id AND included.snapshot_id = snapshots.snapshot_id
