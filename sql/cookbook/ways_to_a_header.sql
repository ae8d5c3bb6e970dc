-- Which known #include lines name a header, among a file and all that it pulls in? To be rid of
-- the header, the file must lose them all. A line with the certainty "possible" matters only under
-- other macros or include paths.
WITH chosen AS (
    SELECT
        files.file_id,
        snapshots.name AS snapshot
    FROM files
    INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
    WHERE :snapshot IN (snapshots.name, '') AND files.label = :file
),

-- No view has the possible lines or a source's own includes, so this reads the tables behind them.
reached AS (
    SELECT
        file_id AS chosen_id,
        file_id,
        TRUE AS is_sure
    FROM chosen
    UNION ALL
    SELECT
        file_id AS chosen_id,
        header_id AS file_id,
        TRUE AS is_sure
    FROM pull_ins
    WHERE file_id IN (SELECT chosen.file_id FROM chosen)
    UNION ALL
    SELECT
        file_id AS chosen_id,
        header_id AS file_id,
        FALSE AS is_sure
    FROM possible_pull_ins
    WHERE file_id IN (SELECT chosen.file_id FROM chosen)
),

named AS (
    SELECT file_id
    FROM files
    WHERE label = :header
),

naming AS (
    SELECT
        file_id,
        header_id,
        evidence,
        line,
        condition
    FROM includes
    WHERE header_id IN (SELECT named.file_id FROM named)
    UNION ALL
    SELECT
        file_id,
        header_id,
        'possible' AS evidence,
        line,
        condition
    FROM possible_direct_includes
    WHERE header_id IN (SELECT named.file_id FROM named)
)

SELECT
    chosen.snapshot,
    files.label AS included_by,
    naming.evidence,
    naming.line,
    naming.condition,
    CASE WHEN reached.is_sure AND naming.evidence != 'possible' THEN 'sure' ELSE 'possible' END
        AS certainty
FROM naming
INNER JOIN reached ON naming.file_id = reached.file_id
INNER JOIN chosen ON reached.chosen_id = chosen.file_id
INNER JOIN files ON naming.file_id = files.file_id
WHERE
    NOT EXISTS (
        SELECT 1 FROM omitted_includes AS omitted
        WHERE
            omitted.source_id = chosen.file_id
            AND omitted.file_id = naming.file_id
            AND omitted.header_id = naming.header_id
    )
ORDER BY chosen.snapshot ASC, certainty DESC, files.label ASC
