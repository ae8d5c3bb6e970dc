-- Which 50 headers have cost the most in rebuilds? Churn is a header's commits times what each
-- rebuilds: in CPU seconds where those are known, and otherwise in lines.
SELECT
    snapshot,
    header,
    change_count,
    rebuild_lines,
    rebuild_seconds,
    churn
FROM header_impact
WHERE :snapshot IN (snapshot, '') AND churn > 0
ORDER BY churn DESC, snapshot ASC, header ASC
LIMIT 50
