-- One row per source and #include line that its own translation unit obeys, repeats too.
-- An include without a known line has one row. Filter on the source: the whole view is large.
SELECT
    snapshots.name AS snapshot,
    sources.label AS source,
    sources.label AS file,
    directives.line,
    included.label AS header,
    sources.kind AS file_kind,
    included.kind AS header_kind,
    includes.evidence,
    directives.condition
FROM snapshots
INNER JOIN files AS sources ON snapshots.snapshot_id = sources.snapshot_id
INNER JOIN includes ON sources.file_id = includes.file_id
INNER JOIN files AS included
    ON includes.header_id = included.file_id AND snapshots.snapshot_id = included.snapshot_id
LEFT JOIN directives
    ON
        includes.file_id = directives.file_id
        AND includes.header_id = directives.header_id
        AND directives.taken
WHERE
    sources.kind = 'source'
    AND NOT EXISTS (
        SELECT 1 FROM omitted_includes
        WHERE
            omitted_includes.source_id = sources.file_id
            AND omitted_includes.file_id = includes.file_id
            AND omitted_includes.header_id = includes.header_id
    )
    AND NOT EXISTS (
        SELECT 1 FROM omitted_lines
        WHERE
            omitted_lines.source_id = sources.file_id
            AND omitted_lines.file_id = includes.file_id
            AND omitted_lines.header_id = includes.header_id
            AND omitted_lines.line = directives.line
    )
UNION ALL
-- The same for the lines of each header that the source pulls in. One CTE for both halves made a
-- look-up on SQLite a hundred times as slow.
SELECT
    snapshots.name AS snapshot,
    sources.label AS source,
    files.label AS file,
    directives.line,
    included.label AS header,
    files.kind AS file_kind,
    included.kind AS header_kind,
    includes.evidence,
    directives.condition
FROM snapshots
INNER JOIN files AS sources ON snapshots.snapshot_id = sources.snapshot_id
INNER JOIN pull_ins ON sources.file_id = pull_ins.file_id
INNER JOIN files ON pull_ins.header_id = files.file_id AND snapshots.snapshot_id = files.snapshot_id
INNER JOIN includes ON pull_ins.header_id = includes.file_id
INNER JOIN files AS included
    ON includes.header_id = included.file_id AND snapshots.snapshot_id = included.snapshot_id
LEFT JOIN directives
    ON
        includes.file_id = directives.file_id
        AND includes.header_id = directives.header_id
        AND directives.taken
WHERE
    sources.kind = 'source'
    AND NOT EXISTS (
        SELECT 1 FROM omitted_includes
        WHERE
            omitted_includes.source_id = sources.file_id
            AND omitted_includes.file_id = includes.file_id
            AND omitted_includes.header_id = includes.header_id
    )
    AND NOT EXISTS (
        SELECT 1 FROM omitted_lines
        WHERE
            omitted_lines.source_id = sources.file_id
            AND omitted_lines.file_id = includes.file_id
            AND omitted_lines.header_id = includes.header_id
            AND omitted_lines.line = directives.line
    )
