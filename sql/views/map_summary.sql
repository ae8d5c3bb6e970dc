-- One row per Doxygen map, with names in place of ids.
SELECT
    snapshots.name AS snapshot,
    roots.label AS map_file,
    maps.direction,
    maps.area_count,
    documents.path AS document
FROM maps
INNER JOIN files AS roots ON maps.file_id = roots.file_id
INNER JOIN documents ON maps.document_id = documents.document_id
INNER JOIN snapshots ON maps.snapshot_id = snapshots.snapshot_id
