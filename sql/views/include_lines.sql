-- One row per #include line that a listing or the compiler shows, repeated and skipped ones too.
SELECT
    snapshots.name AS snapshot,
    files.label AS file,
    directives.line,
    directives.spelling,
    included.label AS header,
    directives.condition,
    directives.taken,
    files.kind AS file_kind,
    included.kind AS header_kind
FROM directives
INNER JOIN files ON directives.file_id = files.file_id
INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
LEFT JOIN files AS included ON directives.header_id = included.file_id
