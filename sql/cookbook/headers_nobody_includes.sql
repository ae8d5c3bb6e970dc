-- Which project headers does no file pull in, not even under other macros? They may be dead, or be
-- for code that the input lacks, and any inexact file could still include one. A compiler never
-- sees such a header, so only a snapshot from Doxygen can answer this.
WITH doubts AS (
    SELECT
        snapshot,
        count(*) FILTER (WHERE completeness != 'exact') AS inexact_file_count
    FROM file_summary
    WHERE :snapshot IN (snapshot, '')
    GROUP BY snapshot
)

SELECT
    impact.snapshot,
    impact.header,
    doubts.inexact_file_count
FROM header_impact AS impact
INNER JOIN doubts ON impact.snapshot = doubts.snapshot
WHERE
    impact.header_kind = 'header'
    AND impact.includer_count = 0
    AND NOT EXISTS (
        SELECT 1 FROM possible_includes AS possible
        WHERE possible.snapshot = impact.snapshot AND possible.header = impact.header
    )
ORDER BY impact.snapshot, impact.header
