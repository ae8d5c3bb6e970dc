-- The #include lines whose removal saves the most, in the measure that :by names.
WITH costs AS (
    SELECT
        file,
        header,
        CASE WHEN :externals THEN saved_inclusions ELSE saved_project_inclusions END AS saved_pairs,
        saving,
        line,
        condition,
        CASE WHEN :externals THEN saved_lines ELSE saved_project_lines END AS saved_size,
        saved_seconds,
        coalesce(is_own_header, FALSE) AS is_own_header
    FROM include_costs
    WHERE
        snapshot = :snapshot
        -- A source outside the project's root goes by its absolute path.
        AND NOT (:has_root AND (file LIKE '/%' OR file LIKE '_:/%'))
)

SELECT
    file,
    header,
    saved_pairs AS saved_inclusions,
    saving,
    line,
    condition,
    saved_size AS saved_lines,
    saved_seconds,
    is_own_header
FROM costs
WHERE saved_pairs > 0
ORDER BY
    is_own_header ASC,
    CASE :by WHEN 'lines' THEN saved_size WHEN 'seconds' THEN saved_seconds END DESC NULLS LAST,
    saved_pairs DESC,
    file ASC,
    header ASC
LIMIT :most
