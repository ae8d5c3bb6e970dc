-- The files that may pull in externals which the input does not name.
SELECT files.file_id
FROM files
INNER JOIN file_counts ON files.file_id = file_counts.file_id
WHERE files.snapshot_id = :snapshot_id AND file_counts.may_lack_externals
