-- One row per file and header that it would pull in under other macros or include paths.
-- No pair is also in transitive_includes. A snapshot from a compiler, being of one build, has none.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    included.label AS header,
    files.kind AS file_kind,
    included.kind AS header_kind
FROM possible_pull_ins
INNER JOIN files ON possible_pull_ins.file_id = files.file_id
INNER JOIN files AS included ON possible_pull_ins.header_id = included.file_id
-- Naming both sides lets a filter on the snapshot narrow either one.
INNER JOIN snapshots
    ON files.snapshot_id = snapshots.snapshot_id AND included.snapshot_id = snapshots.snapshot_id
