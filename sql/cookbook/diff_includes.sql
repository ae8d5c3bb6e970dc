-- Which #include lines of the project were added or removed from an old snapshot to a new one?
-- Unless both are exact, a change may be only in what the inputs show. Lines that Doxygen skipped
-- are not compared; `etl diff` lists those as possible includes.
WITH asked AS (
    SELECT :old AS snapshot
    UNION
    SELECT :new AS snapshot
),

missing AS (
    SELECT snapshot
    FROM asked
    WHERE snapshot NOT IN (SELECT snapshots.name FROM snapshots)
),

-- A compiler and Doxygen do not see the same externals, so between the two they are left out.
inputs AS (
    SELECT count(DISTINCT input_kind) = 1 AS are_alike
    FROM snapshots
    WHERE name IN (:old, :new)
),

renamed AS MATERIALIZED (
    SELECT
        old_file,
        new_file
    FROM file_matches
    WHERE old_snapshot = :old AND new_snapshot = :new AND old_file != new_file
),

-- The includes of both snapshots, with each file under its label in the new one.
includes_of_both AS (
    SELECT
        'removed' AS change,
        coalesce(includers.new_file, direct_includes.file) AS file,
        coalesce(included.new_file, direct_includes.header) AS header,
        direct_includes.header_kind = 'external' AS is_external
    FROM direct_includes
    LEFT JOIN renamed AS includers ON direct_includes.file = includers.old_file
    LEFT JOIN renamed AS included ON direct_includes.header = included.old_file
    WHERE direct_includes.snapshot = :old AND direct_includes.file_kind != 'external'
    UNION ALL
    SELECT
        'added' AS change,
        file,
        header,
        header_kind = 'external' AS is_external
    FROM direct_includes
    WHERE snapshot = :new AND file_kind != 'external'
)

SELECT
    min(change) AS change,
    file,
    header
FROM includes_of_both
WHERE
    NOT EXISTS (SELECT 1 FROM missing)
    AND (NOT is_external OR (SELECT inputs.are_alike FROM inputs))
GROUP BY file, header, is_external
HAVING count(*) = 1
UNION ALL
SELECT
    'no such snapshot' AS change,
    snapshot AS file,
    NULL AS header
FROM missing
ORDER BY change, file, header
