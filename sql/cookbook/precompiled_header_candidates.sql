-- Which external headers that the project names are known to reach half of the sources or more?
-- They seldom change, so they suit a precompiled header. From a compiler, pulled_lines is the size
-- of each with all that it pulls in. `etl plan` chooses among them and proves its choice.
WITH candidates AS (
    SELECT
        impact.snapshot,
        impact.header,
        impact.source_count,
        impact.source_percent
    FROM header_impact AS impact
    WHERE
        :snapshot IN (impact.snapshot, '')
        AND impact.header_kind = 'external'
        AND impact.source_percent >= 50
        -- A library's inner headers, such as bits/stl_vector.h, are not to be included.
        AND impact.is_named
)

SELECT
    candidates.snapshot,
    candidates.header,
    candidates.source_count,
    candidates.source_percent,
    own.line_count + (
        SELECT coalesce(sum(inner_header.line_count), 0)
        FROM transitive_includes AS pulled
        INNER JOIN headers AS inner_header
            ON pulled.snapshot = inner_header.snapshot AND pulled.header = inner_header.header
        WHERE pulled.snapshot = candidates.snapshot AND pulled.file = candidates.header
    ) AS pulled_lines
FROM candidates
INNER JOIN headers AS own ON candidates.snapshot = own.snapshot AND candidates.header = own.header
ORDER BY candidates.snapshot ASC, candidates.source_count DESC, candidates.header ASC
