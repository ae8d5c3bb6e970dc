-- The files that two snapshots both have, by their label in each.
SELECT
    old_file,
    new_file
FROM file_matches
WHERE old_snapshot = :old AND new_snapshot = :new
