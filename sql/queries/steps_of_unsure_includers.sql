-- The direct includes of the files that may pull in one header, but by no known sure chain.
WITH unsure AS (
    SELECT file_id FROM pull_ins
    WHERE header_id = :file_id AND depth IS NULL
    UNION ALL
    SELECT file_id FROM possible_pull_ins
    WHERE header_id = :file_id
)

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
WHERE includes.file_id IN (SELECT unsure.file_id FROM unsure)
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
WHERE possible.file_id IN (SELECT unsure.file_id FROM unsure)
