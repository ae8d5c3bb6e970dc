-- The direct includes, sure or possible, of the files in one range of ids.
SELECT
    file_id,
    header_id,
    evidence,
    line,
    condition,
    NULL AS reason
FROM includes
WHERE file_id BETWEEN :first AND :last
UNION ALL
SELECT
    file_id,
    header_id,
    'possible' AS evidence,
    line,
    condition,
    reason
FROM possible_direct_includes
WHERE file_id BETWEEN :first AND :last
