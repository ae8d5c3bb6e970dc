-- The externals whose name differs from this one only in case.
SELECT label
FROM files
WHERE
    snapshot_id = :snapshot_id
    AND kind = 'external'
    AND lower(label) = lower(:label)
    AND label != :label
ORDER BY label
