-- Which 50 project headers are both heavy and widely used? The weight is the number of sources
-- known to pull one in, times the headers known to come with it. The line weight counts lines in
-- place of headers, and decides the order where it is known.
WITH used AS (
    SELECT
        snapshot,
        header,
        source_count
    FROM header_impact
    WHERE :snapshot IN (snapshot, '') AND source_count > 0
)

SELECT
    used.snapshot,
    used.header,
    used.source_count,
    file_summary.header_count,
    used.source_count * file_summary.header_count AS weight,
    file_summary.completeness,
    file_summary.total_lines,
    used.source_count * file_summary.total_lines AS line_weight
FROM used
INNER JOIN file_summary ON used.snapshot = file_summary.snapshot AND used.header = file_summary.file
WHERE file_summary.header_count > 0 OR file_summary.total_lines > 0
ORDER BY line_weight DESC NULLS LAST, weight DESC, used.snapshot ASC, used.header ASC
LIMIT 50
