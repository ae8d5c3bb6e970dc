-- Which known #include lines name a header, among a file and all that it pulls in? To be rid of
-- the header, the file must lose them all, repeats too. A line with the certainty "possible"
-- matters only under other macros or include paths.
WITH chosen AS MATERIALIZED (
    SELECT
        snapshots.name AS snapshot,
        files.kind = 'source' AS is_source
    FROM files
    INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
    WHERE :snapshot IN (snapshots.name, '') AND files.label = :file
),

-- With UNION ALL, SQLite 3.36 loses rows where this is joined to possible_lines.
reached AS MATERIALIZED (
    SELECT
        snapshot,
        :file AS file,
        'sure' AS certainty
    FROM chosen
    UNION
    SELECT
        snapshot,
        header AS file,
        'sure' AS certainty
    FROM transitive_includes
    WHERE :snapshot IN (snapshot, '') AND file = :file
    UNION
    SELECT
        snapshot,
        header AS file,
        'possible' AS certainty
    FROM possible_includes
    WHERE :snapshot IN (snapshot, '') AND file = :file
),

written AS MATERIALIZED (
    SELECT
        snapshot,
        file,
        line,
        condition,
        taken
    FROM include_lines
    WHERE :snapshot IN (snapshot, '') AND header = :header
),

-- Each line that the input takes for some source, and one row for an include without a known line.
taken_lines AS (
    SELECT
        direct_includes.snapshot,
        direct_includes.file,
        direct_includes.evidence,
        written.line,
        written.condition
    FROM direct_includes
    LEFT JOIN written
        ON
            direct_includes.snapshot = written.snapshot
            AND direct_includes.file = written.file
            AND written.taken
    WHERE :snapshot IN (direct_includes.snapshot, '') AND direct_includes.header = :header
),

possible_lines AS (
    SELECT
        written.snapshot,
        written.file,
        written.line,
        written.condition
    FROM written
    INNER JOIN snapshots ON written.snapshot = snapshots.name
    WHERE snapshots.input_kind = 'doxygen' AND NOT written.taken
    UNION
    -- No view has the lines whose name could mean one of several files, so this reads a table.
    SELECT
        snapshots.name AS snapshot,
        files.label AS file,
        possible.line,
        possible.condition
    FROM possible_direct_includes AS possible
    INNER JOIN files ON possible.file_id = files.file_id
    INNER JOIN files AS included ON possible.header_id = included.file_id
    INNER JOIN snapshots ON files.snapshot_id = snapshots.snapshot_id
    WHERE included.label = :header
)

SELECT
    snapshot,
    file AS included_by,
    evidence,
    line,
    condition,
    'sure' AS certainty
FROM source_includes
WHERE :snapshot IN (snapshot, '') AND source = :file AND header = :header
UNION ALL
SELECT
    reached.snapshot,
    reached.file AS included_by,
    taken_lines.evidence,
    taken_lines.line,
    taken_lines.condition,
    reached.certainty
FROM taken_lines
INNER JOIN reached ON taken_lines.snapshot = reached.snapshot AND taken_lines.file = reached.file
INNER JOIN chosen ON reached.snapshot = chosen.snapshot
WHERE NOT (chosen.is_source AND reached.certainty = 'sure')
UNION ALL
SELECT
    reached.snapshot,
    reached.file AS included_by,
    'possible' AS evidence,
    possible_lines.line,
    possible_lines.condition,
    'possible' AS certainty
FROM possible_lines
INNER JOIN reached
    ON possible_lines.snapshot = reached.snapshot AND possible_lines.file = reached.file
ORDER BY snapshot ASC, certainty DESC, included_by ASC, line ASC
