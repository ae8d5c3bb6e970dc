-- The direct includes of the files in one range of ids.
SELECT
    file_id,
    header_id,
    evidence,
    line,
    condition,
    NULL AS reason
FROM includes
WHERE file_id BETWEEN :first AND :last
