-- The direct includes, sure or possible, that may lead to one header. A depth of 0 is no limit.
WITH reaching AS (
    SELECT CAST(:file_id AS BIGINT) AS file_id
    UNION ALL
    SELECT file_id FROM pull_ins
    WHERE header_id = :file_id AND (:depth = 0 OR depth < :depth)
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
WHERE includes.header_id IN (SELECT reaching.file_id FROM reaching)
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
WHERE possible.header_id IN (SELECT reaching.file_id FROM reaching)
