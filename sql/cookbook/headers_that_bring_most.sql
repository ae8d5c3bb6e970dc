-- Which 50 headers bring the most lines into the build? A header brings its own lines and those
-- of all that it pulls in, so the figures overlap. Externals count if the project names them.
SELECT
    snapshot,
    header,
    header_kind,
    source_count,
    brought_lines,
    brought_project_lines,
    brought_seconds
FROM header_impact
WHERE
    :snapshot IN (snapshot, '')
    AND (header_kind != 'external' OR is_named)
    AND brought_lines > 0
ORDER BY brought_lines DESC, snapshot ASC, header ASC
LIMIT 50
