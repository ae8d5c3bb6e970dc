-- One row per thing that a load left out or has doubts about, such as a damaged document.
SELECT
    snapshots.name AS snapshot,
    problems.document,
    problems.problem,
    problems.detail
FROM problems
INNER JOIN snapshots ON problems.snapshot_id = snapshots.snapshot_id
