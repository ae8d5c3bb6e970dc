-- Which 50 sources pull in the most? They are ranked by lines where those are known, and then by
-- headers. The doubt says why a count may be short.
SELECT
    snapshot,
    file AS source,
    header_count,
    project_header_count,
    unnamed_count,
    completeness,
    total_lines,
    possible_count,
    doubt
FROM file_summary
WHERE :snapshot IN (snapshot, '') AND file_kind = 'source'
ORDER BY total_lines DESC NULLS LAST, header_count DESC, snapshot ASC, file ASC
LIMIT 50
