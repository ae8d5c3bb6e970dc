-- One row per file of the project whose changes were counted.
SELECT
    path,
    change_count
FROM file_summary
WHERE snapshot = :snapshot AND change_count IS NOT NULL
