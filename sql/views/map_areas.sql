-- One row per area, which is one box of a Doxygen map, with names in place of ids.
SELECT
    snapshots.name AS snapshot,
    roots.label AS map_file,
    maps.direction,
    areas.position,
    areas.node_number,
    files.label AS file,
    links.href,
    links.title,
    areas.x1,
    areas.y1,
    areas.x2,
    areas.y2
FROM areas
INNER JOIN maps ON areas.map_id = maps.map_id
INNER JOIN files AS roots ON maps.file_id = roots.file_id
INNER JOIN snapshots ON maps.snapshot_id = snapshots.snapshot_id
INNER JOIN links ON areas.link_id = links.link_id
LEFT JOIN files ON areas.file_id = files.file_id
