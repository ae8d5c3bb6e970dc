-- The headers that cost the build most: in their own lines, or in the sources that they rebuild.
SELECT
    header,
    header_kind,
    source_count,
    source_percent,
    includer_count,
    total_lines,
    100.0 * CAST(total_lines AS DOUBLE PRECISION) / nullif(:build_lines, 0) AS lines_percent
FROM header_impact
WHERE snapshot = :snapshot AND includer_count > 0 AND (:externals OR header_kind != 'external')
ORDER BY
    CASE WHEN :by_lines THEN total_lines END DESC NULLS LAST,
    source_count DESC,
    includer_count DESC,
    header ASC
LIMIT :most
