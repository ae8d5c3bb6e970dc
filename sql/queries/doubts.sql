-- Each doubt about the snapshot's files, with the number of files that it keeps from being exact.
SELECT
    completeness,
    remedy,
    doubt,
    count(*) AS file_count
FROM file_summary
WHERE snapshot = :snapshot AND doubt IS NOT NULL
GROUP BY completeness, remedy, doubt
