-- For each source, the direct includes that it lacks, though it reads their file.
SELECT
    omitted_includes.source_id,
    omitted_includes.file_id,
    omitted_includes.header_id
FROM files
INNER JOIN omitted_includes ON files.file_id = omitted_includes.source_id
WHERE files.snapshot_id = :snapshot_id
