-- How many of the project's files have no known path.
SELECT count(*) AS file_count
FROM files
WHERE snapshot_id = :snapshot_id AND kind != 'external' AND path IS NULL
