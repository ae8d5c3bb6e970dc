-- Every file of a snapshot, externals too.
SELECT file_id
FROM files
WHERE snapshot_id = :snapshot_id
