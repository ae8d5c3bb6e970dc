-- The direct includes, sure or possible, of the files that one of the ids_ queries has chosen.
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
WHERE includes.file_id IN (SELECT chosen_files.file_id FROM chosen_files)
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
WHERE possible.file_id IN (SELECT chosen_files.file_id FROM chosen_files)
