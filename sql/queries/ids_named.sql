-- The files with exactly this label, or with this base name in either form of Unicode.
SELECT file_id
FROM files
WHERE
    snapshot_id = :snapshot_id
    AND (label = :label OR name IN (:name, :decomposed_name))
