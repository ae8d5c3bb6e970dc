-- Which sources are rebuilt when a header changes? Those that would pull it in only under other
-- macros or include paths come last, with the certainty "possible". This follows only #include
-- lines; `etl affected` also follows modules, probes and unity builds.
SELECT
    snapshot,
    file AS source,
    depth,
    'sure' AS certainty
FROM transitive_includes
WHERE :snapshot IN (snapshot, '') AND header = :header AND file_kind = 'source'
UNION ALL
SELECT
    snapshot,
    file AS source,
    NULL AS depth,
    'possible' AS certainty
FROM possible_includes
WHERE :snapshot IN (snapshot, '') AND header = :header AND file_kind = 'source'
ORDER BY snapshot ASC, certainty DESC, source ASC
