-- How does the include weight move from snapshot to snapshot? Partial files make it look lower.
-- Compare lines only within one input kind: Doxygen does not count those of external headers.
SELECT
    snapshots.name AS snapshot,
    snapshots.file_count,
    snapshots.partial_file_count,
    snapshots.source_count,
    sum(summary.header_count) FILTER (WHERE summary.file_kind = 'source') AS source_pair_count,
    max(summary.header_count) AS largest_header_count,
    snapshots.input_kind,
    snapshots.total_lines,
    snapshots.conditional_file_count,
    snapshots.compiled_lines,
    snapshots.compile_seconds
FROM snapshots
INNER JOIN file_summary AS summary ON snapshots.name = summary.snapshot
GROUP BY snapshots.snapshot_id
ORDER BY snapshots.name
