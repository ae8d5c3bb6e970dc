-- The headers that cost the build most, in the order that :by names.
WITH impacts AS (
    SELECT
        files.label AS header,
        files.kind AS header_kind,
        counts.source_count,
        counts.source_percent,
        counts.includer_count,
        counts.added_lines AS total_lines,
        -- Before version 0.3 a load did not store this, but the two factors come close.
        CASE
            WHEN :externals
                THEN coalesce(counts.brought_lines, counts.total_lines * counts.source_count)
            ELSE
                coalesce(
                    counts.brought_project_lines, counts.project_total_lines * counts.source_count
                )
        END AS brought_lines,
        counts.brought_seconds,
        counts.rebuild_lines,
        counts.rebuild_seconds,
        counts.change_count,
        counts.churn
    FROM files
    INNER JOIN file_counts AS counts ON files.file_id = counts.file_id
    WHERE
        files.snapshot_id = :snapshot_id
        AND counts.includer_count > 0
        AND (
            files.kind != 'external'
            OR (:externals AND (counts.is_named OR :by IN ('own-lines', 'sources')))
        )
)

SELECT
    header,
    header_kind,
    source_count,
    source_percent,
    includer_count,
    total_lines,
    brought_lines,
    brought_seconds,
    rebuild_lines,
    rebuild_seconds,
    change_count,
    churn
FROM impacts
WHERE :by != 'churn' OR churn > 0
ORDER BY
    CASE :by
        WHEN 'lines' THEN brought_lines
        WHEN 'own-lines' THEN total_lines
        WHEN 'seconds' THEN brought_seconds
        WHEN 'churn' THEN churn
    END DESC NULLS LAST,
    source_count DESC,
    includer_count DESC,
    header ASC
LIMIT :most
