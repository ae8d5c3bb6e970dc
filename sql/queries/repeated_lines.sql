-- Every line of each include that its file repeats.
SELECT DISTINCT
    files.label AS file,
    included.label AS header,
    directives.line
FROM files
INNER JOIN includes ON files.file_id = includes.file_id
INNER JOIN files AS included ON includes.header_id = included.file_id
INNER JOIN directives
    ON includes.file_id = directives.file_id AND includes.header_id = directives.header_id
WHERE files.snapshot_id = :snapshot_id AND includes.repeat_count > 0
ORDER BY directives.line
