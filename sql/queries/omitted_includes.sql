-- The direct includes that one source's translation unit lacks, though it reads their file.
SELECT
    files.label AS file,
    included.label AS header
FROM omitted_includes
INNER JOIN files ON omitted_includes.file_id = files.file_id
INNER JOIN files AS included ON omitted_includes.header_id = included.file_id
WHERE omitted_includes.source_id = :file_id
