-- One row per file of an old snapshot and the same file in a new one, for any two snapshots.
-- Filter on both. A file without a row was added or removed. Files match by label, else by path or,
-- where one has no path, by page name or a unique base name. A renamed one matches by its code.
WITH leftovers AS NOT MATERIALIZED (
    SELECT
        files.file_id,
        files.snapshot_id,
        others.snapshot_id AS other_snapshot_id,
        files.label,
        files.name,
        files.path,
        files.page_key,
        files.kind = 'external' AS is_external
    FROM files
    INNER JOIN snapshots AS others ON files.snapshot_id != others.snapshot_id
    WHERE NOT EXISTS (
        SELECT 1 FROM files AS twins
        WHERE
            twins.label = files.label
            AND twins.snapshot_id = others.snapshot_id
            AND (twins.kind = 'external') = (files.kind = 'external')
    )
),

candidates AS NOT MATERIALIZED (
    SELECT
        olds.snapshot_id AS old_snapshot_id,
        news.snapshot_id AS new_snapshot_id,
        olds.file_id AS old_file_id,
        news.file_id AS new_file_id,
        olds.label AS old_file,
        news.label AS new_file,
        coalesce(olds.path = news.path OR olds.page_key = news.page_key, FALSE) AS is_sure
    FROM leftovers AS olds
    INNER JOIN leftovers AS news
        ON
            olds.name = news.name
            AND olds.is_external = news.is_external
            AND olds.other_snapshot_id = news.snapshot_id
            AND olds.snapshot_id = news.other_snapshot_id
    WHERE coalesce(olds.path = news.path, NOT olds.is_external)
)

SELECT
    old_snapshots.name AS old_snapshot,
    new_snapshots.name AS new_snapshot,
    olds.label AS old_file,
    news.label AS new_file
FROM files AS olds
INNER JOIN files AS news
    ON olds.label = news.label AND (olds.kind = 'external') = (news.kind = 'external')
INNER JOIN snapshots AS old_snapshots ON olds.snapshot_id = old_snapshots.snapshot_id
INNER JOIN snapshots AS new_snapshots ON news.snapshot_id = new_snapshots.snapshot_id
UNION ALL
SELECT
    old_snapshots.name AS old_snapshot,
    new_snapshots.name AS new_snapshot,
    candidates.old_file,
    candidates.new_file
FROM candidates
INNER JOIN snapshots AS old_snapshots ON candidates.old_snapshot_id = old_snapshots.snapshot_id
INNER JOIN snapshots AS new_snapshots ON candidates.new_snapshot_id = new_snapshots.snapshot_id
-- Neither file has another candidate that is as good.
WHERE
    NOT EXISTS (
        SELECT 1 FROM candidates AS rivals
        WHERE
            rivals.old_file_id = candidates.old_file_id
            AND rivals.new_snapshot_id = candidates.new_snapshot_id
            AND rivals.new_file_id != candidates.new_file_id
            AND rivals.is_sure >= candidates.is_sure
    )
    AND NOT EXISTS (
        SELECT 1 FROM candidates AS rivals
        WHERE
            rivals.new_file_id = candidates.new_file_id
            AND rivals.old_snapshot_id = candidates.old_snapshot_id
            AND rivals.old_file_id != candidates.old_file_id
            AND rivals.is_sure >= candidates.is_sure
    )
UNION ALL
-- Among the files that have no match or candidate above, just one on each side has this code.
SELECT
    olds.name AS old_snapshot,
    news.name AS new_snapshot,
    min(files.label) FILTER (WHERE files.snapshot_id = olds.snapshot_id) AS old_file,
    min(files.label) FILTER (WHERE files.snapshot_id = news.snapshot_id) AS new_file
FROM snapshots AS olds
CROSS JOIN snapshots AS news
INNER JOIN files ON files.snapshot_id IN (olds.snapshot_id, news.snapshot_id)
WHERE
    files.code_hash IS NOT NULL
    AND NOT EXISTS (
        SELECT 1 FROM files AS namesakes
        WHERE
            namesakes.name = files.name
            AND namesakes.snapshot_id = olds.snapshot_id + news.snapshot_id - files.snapshot_id
            AND namesakes.kind != 'external'
            AND (namesakes.label = files.label OR coalesce(namesakes.path = files.path, TRUE))
    )
GROUP BY olds.name, news.name, files.code_hash, files.kind
HAVING count(*) = 2 AND count(DISTINCT files.snapshot_id) = 2
