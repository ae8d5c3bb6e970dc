-- Which pairs of directories are known to include each other? The direction with fewer lines
-- comes first, as it is the easier one to remove.
WITH forth AS (
    SELECT
        snapshot,
        from_directory,
        to_directory,
        include_count
    FROM directory_dependencies
    WHERE :snapshot IN (snapshot, '')
)

SELECT
    forth.snapshot,
    forth.from_directory,
    forth.to_directory,
    forth.include_count,
    back.include_count AS reverse_include_count
FROM forth
INNER JOIN directory_dependencies AS back
    ON
        forth.snapshot = back.snapshot
        AND forth.from_directory = back.to_directory
        AND forth.to_directory = back.from_directory
WHERE (forth.include_count, forth.from_directory) < (back.include_count, back.from_directory)
ORDER BY forth.snapshot, forth.include_count, forth.from_directory, forth.to_directory
