-- The three heaviest files: the sources with the most seconds or lines, or else by their headers.
SELECT
    file,
    header_count,
    unnamed_count,
    completeness,
    total_lines,
    compile_seconds
FROM file_summary
WHERE snapshot = :snapshot
ORDER BY
    file_kind = 'source' AND total_lines IS NOT NULL DESC,
    coalesce(compile_seconds, 0) DESC,
    coalesce(total_lines, 0) DESC,
    header_count DESC,
    file ASC
LIMIT 3
