-- Each run of the compiler, with its sizes in the project's files alone unless :externals count.
SELECT
    source,
    unit,
    target,
    CASE WHEN :externals THEN header_count ELSE project_header_count END AS header_count,
    CASE WHEN :externals THEN total_lines ELSE project_total_lines END AS total_lines,
    CASE WHEN :externals THEN compiled_lines ELSE project_compiled_lines END AS compiled_lines,
    precompiled_header,
    builds_precompiled,
    unity_source
FROM source_units
WHERE snapshot = :snapshot
ORDER BY source, unit
