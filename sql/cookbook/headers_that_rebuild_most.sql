-- Which 50 project headers cause the longest rebuild when they change? They are ranked by CPU
-- seconds where those are known, and then by lines and by sources.
SELECT
    snapshot,
    header,
    source_count,
    rebuild_lines,
    rebuild_seconds
FROM header_impact
WHERE :snapshot IN (snapshot, '') AND header_kind != 'external' AND source_count > 0
ORDER BY
    rebuild_seconds DESC NULLS LAST,
    rebuild_lines DESC NULLS LAST,
    source_count DESC,
    snapshot ASC,
    header ASC
LIMIT 50
