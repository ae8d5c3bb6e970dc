-- Which files were added or removed from an old snapshot to a new one?
-- A file that was moved or renamed is neither, if the view file_matches pairs it.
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
        file
    FROM file_summary
    WHERE snapshot = :new AND file NOT IN (SELECT matches.new_file FROM matches)
    UNION ALL
    SELECT
        'removed' AS change,
        file
    FROM file_summary
    WHERE snapshot = :old AND file NOT IN (SELECT matches.old_file FROM matches)
)

SELECT
    change,
    file
FROM changes
WHERE NOT EXISTS (SELECT 1 FROM missing)
UNION ALL
SELECT
    'no such snapshot' AS change,
    snapshot AS file
FROM missing
ORDER BY change, file
