-- The project's header that brings the most lines.
SELECT
    header,
    brought_lines,
    source_count
FROM header_impact
WHERE snapshot = :snapshot AND header_kind = 'header' AND brought_lines > 0
ORDER BY brought_lines DESC, header ASC
LIMIT 1
