-- Which sources are rebuilt when a header changes? Those that would pull it in only under other
-- macros or include paths come last, with the certainty "possible". One that only shares a unity
-- source with a user has no depth. `etl affected` also follows modules and probes.
WITH users AS (
    SELECT
        snapshot,
        file AS source,
        depth
    FROM transitive_includes
    WHERE :snapshot IN (snapshot, '') AND header = :header AND file_kind = 'source'
),

rebuilt AS (
    SELECT
        snapshot,
        source,
        depth
    FROM users
    UNION ALL
    SELECT
        snapshot,
        source,
        NULL AS depth
    FROM source_units
    WHERE (snapshot, unity_source) IN (
        SELECT
            units.snapshot,
            units.unity_source
        FROM source_units AS units
        INNER JOIN users ON units.snapshot = users.snapshot AND units.source = users.source
        WHERE units.unity_source IS NOT NULL
    )
)

SELECT
    snapshot,
    source,
    min(depth) AS depth,
    'sure' AS certainty
FROM rebuilt
GROUP BY snapshot, source
UNION ALL
SELECT
    snapshot,
    file AS source,
    NULL AS depth,
    'possible' AS certainty
FROM possible_includes
WHERE :snapshot IN (snapshot, '') AND header = :header AND file_kind = 'source'
ORDER BY snapshot ASC, certainty DESC, source ASC
