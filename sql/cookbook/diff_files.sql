-- Which files were added or removed from an old snapshot to a new one, and how heavy is each?
-- A file that was renamed and kept its code is neither.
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

matches AS (
    SELECT
        old_file,
        new_file
    FROM file_matches
    WHERE old_snapshot = :old AND new_snapshot = :new
),

changes AS (
    SELECT
        'added' AS change,
        file,
        file_kind,
        header_count,
        total_lines
    FROM file_summary
    WHERE snapshot = :new AND file NOT IN (SELECT matches.new_file FROM matches)
    UNION ALL
    SELECT
        'removed' AS change,
        file,
        file_kind,
        header_count,
        total_lines
    FROM file_summary
    WHERE snapshot = :old AND file NOT IN (SELECT matches.old_file FROM matches)
)

SELECT
    change,
    file,
    file_kind,
    header_count,
    total_lines
FROM changes
WHERE NOT EXISTS (SELECT 1 FROM missing)
UNION ALL
SELECT
    'no such snapshot' AS change,
    snapshot AS file,
    NULL AS file_kind,
    NULL AS header_count,
    NULL AS total_lines
FROM missing
ORDER BY change, file
