-- The #include lines whose removal saves the most: in lines, or in (source, header) pairs.
WITH costs AS (
    SELECT
        file,
        header,
        CASE WHEN :externals THEN saved_inclusions ELSE saved_project_inclusions END AS saved_pairs,
        saving,
        line,
        condition,
        CASE WHEN :externals THEN saved_lines ELSE saved_project_lines END AS saved_size
    FROM include_costs
    WHERE
        snapshot = :snapshot
        -- From a compiler, a source outside the project's root goes by its absolute path.
        AND NOT (:from_compiler AND (file LIKE '/%' OR file LIKE '_:/%'))
)

SELECT
    file,
    header,
    saved_pairs AS saved_inclusions,
    saving,
    line,
    condition,
    saved_size AS saved_lines,
    100.0 * CAST(saved_size AS DOUBLE PRECISION) / nullif(:build_lines, 0) AS lines_percent
FROM costs
WHERE saved_pairs > 0
ORDER BY
    CASE WHEN :by_lines THEN saved_size END DESC NULLS LAST,
    saved_pairs DESC,
    file ASC,
    header ASC
LIMIT :most
