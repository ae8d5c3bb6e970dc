-- Which headers does a file pull in, and how deep? Those that it would pull in only under other
-- macros or include paths come last, with the certainty "possible". They have no depth, and nor
-- has a header to which no chain is known.
WITH pulled AS (
    SELECT
        snapshot,
        header,
        header_kind,
        depth,
        'sure' AS certainty
    FROM transitive_includes
    WHERE :snapshot IN (snapshot, '') AND file = :file
    UNION ALL
    SELECT
        snapshot,
        header,
        header_kind,
        NULL AS depth,
        'possible' AS certainty
    FROM possible_includes
    WHERE :snapshot IN (snapshot, '') AND file = :file
)

SELECT
    pulled.snapshot,
    pulled.header,
    pulled.header_kind,
    pulled.depth,
    file_summary.completeness,
    pulled.certainty,
    -- For a LEFT JOIN, SQLite would read all of this view once for each header.
    (
        SELECT headers.line_count FROM headers
        WHERE headers.snapshot = pulled.snapshot AND headers.header = pulled.header
    ) AS line_count
FROM pulled
LEFT JOIN file_summary ON pulled.snapshot = file_summary.snapshot AND file_summary.file = :file
ORDER BY pulled.snapshot ASC, pulled.certainty DESC, pulled.depth ASC NULLS LAST, pulled.header ASC
