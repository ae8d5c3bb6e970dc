-- Every direct include of a snapshot, sure or possible.
SELECT
    files.label AS file,
    included.label AS header,
    includes.evidence,
    includes.line,
    includes.condition,
    NULL AS reason
FROM includes
INNER JOIN files ON includes.file_id = files.file_id
INNER JOIN files AS included ON includes.header_id = included.file_id
WHERE files.snapshot_id = :snapshot_id
UNION ALL
SELECT
    files.label AS file,
    included.label AS header,
    'possible' AS evidence,
    possible.line,
    possible.condition,
    possible.reason
FROM possible_direct_includes AS possible
INNER JOIN files ON possible.file_id = files.file_id
INNER JOIN files AS included ON possible.header_id = included.file_id
WHERE files.snapshot_id = :snapshot_id
