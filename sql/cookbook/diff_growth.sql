-- Which 20 files grew most from an old snapshot to a new one, which 20 shrank most, and through
-- which #include lines? They are ranked by lines where those can be compared, else by headers.
-- diff_files has the weight of new sources. Unless both counts are exact, a change may be only in
-- what the inputs show.
WITH asked AS (
    SELECT :old AS snapshot
    UNION
    SELECT :new AS snapshot
),

matches AS MATERIALIZED (
    SELECT
        old_file,
        new_file
    FROM file_matches
    WHERE old_snapshot = :old AND new_snapshot = :new
),

-- A compiler and Doxygen neither see the same externals nor count lines alike.
inputs AS (
    SELECT
        count(DISTINCT input_kind) = 1 AS are_alike,
        count(DISTINCT input_kind) = 1 AND count(total_lines) = count(*) AS have_sizes
    FROM snapshots
    WHERE name IN (:old, :new)
),

sizes AS MATERIALIZED (
    SELECT
        matches.old_file,
        matches.new_file,
        CASE WHEN inputs.are_alike THEN olds.header_count ELSE olds.project_header_count END
            AS old_count,
        CASE WHEN inputs.are_alike THEN news.header_count ELSE news.project_header_count END
            AS new_count,
        olds.total_lines AS old_lines,
        news.total_lines AS new_lines,
        olds.completeness AS old_completeness,
        news.completeness AS new_completeness,
        olds.file_kind = 'source' AND news.file_kind = 'source' AS is_source,
        inputs.have_sizes
        AND (olds.line_count IS NULL) = (news.line_count IS NULL) AS is_sized_alike
    FROM matches
    CROSS JOIN inputs
    INNER JOIN file_summary AS olds ON matches.old_file = olds.file AND olds.snapshot = :old
    INNER JOIN file_summary AS news ON matches.new_file = news.file AND news.snapshot = :new
),

measure AS (
    SELECT NOT EXISTS (
        SELECT 1 FROM sizes
        WHERE NOT sizes.is_sized_alike
    ) AS is_lines
),

growth AS (
    SELECT
        sizes.old_file,
        sizes.new_file,
        CASE WHEN measure.is_lines THEN coalesce(sizes.new_lines - sizes.old_lines, 0) ELSE 0 END
            AS in_lines,
        sizes.new_count - sizes.old_count AS in_headers
    FROM sizes
    CROSS JOIN measure
),

ranked AS (
    SELECT
        old_file,
        new_file,
        'grew' AS change,
        :new AS larger_snapshot,
        new_file AS larger_file,
        row_number() OVER (ORDER BY in_lines DESC, in_headers DESC, new_file ASC) AS place
    FROM growth
    WHERE (in_lines, in_headers) > (0, 0)
    UNION ALL
    SELECT
        old_file,
        new_file,
        'shrank' AS change,
        :old AS larger_snapshot,
        old_file AS larger_file,
        row_number() OVER (ORDER BY in_lines, in_headers, new_file) AS place
    FROM growth
    WHERE (in_lines, in_headers) < (0, 0)
),

listed AS MATERIALIZED (
    SELECT
        old_file,
        new_file,
        change,
        larger_snapshot,
        larger_file,
        place
    FROM ranked
    WHERE place <= 20
    ORDER BY place
    LIMIT 40 -- or Postgres expects thousands, and spends seconds on compiling the query
),

-- What each of them pulls in, in either snapshot, with the header's label in the new one.
pulled_in AS MATERIALIZED (
    SELECT
        listed.new_file AS file,
        transitive_includes.snapshot,
        transitive_includes.header AS label,
        coalesce(matches.new_file, transitive_includes.header) AS header
    FROM transitive_includes
    INNER JOIN listed ON transitive_includes.file = listed.old_file
    LEFT JOIN matches ON transitive_includes.header = matches.old_file
    WHERE
        transitive_includes.snapshot = :old
        -- Without this repeat of the join, SQLite reads the pairs of every file.
        AND transitive_includes.file IN (SELECT wanted.old_file FROM listed AS wanted)
    UNION ALL
    SELECT
        file,
        snapshot,
        header AS label,
        header
    FROM transitive_includes
    WHERE snapshot = :new AND file IN (SELECT listed.new_file FROM listed)
),

-- All that a file has where it is larger, itself included, and whether it has that in both.
reached AS MATERIALIZED (
    SELECT
        pulled_in.file,
        listed.larger_snapshot,
        max(pulled_in.label) FILTER (WHERE pulled_in.snapshot = listed.larger_snapshot) AS label,
        pulled_in.header,
        count(*) = 2 AS is_kept
    FROM pulled_in
    INNER JOIN listed ON pulled_in.file = listed.new_file
    GROUP BY pulled_in.file, listed.larger_snapshot, pulled_in.header
    UNION ALL
    SELECT
        new_file AS file,
        larger_snapshot,
        larger_file AS label,
        new_file AS header,
        TRUE AS is_kept
    FROM listed
),

kept_includes AS MATERIALIZED (
    SELECT
        reached.file,
        reached.label AS in_label,
        reached.header AS in_file,
        direct_includes.header AS label
    FROM reached
    INNER JOIN direct_includes
        ON
            reached.larger_snapshot = direct_includes.snapshot
            AND reached.label = direct_includes.file
    WHERE
        reached.is_kept
        AND (direct_includes.header_kind != 'external' OR (SELECT inputs.are_alike FROM inputs))
),

-- A line behind the change leads from what the file has in both to what it has in only one.
candidates AS MATERIALIZED (
    SELECT
        kept_includes.file,
        kept_includes.in_file,
        kept_includes.in_label,
        reached.header,
        reached.label
    FROM kept_includes
    INNER JOIN reached ON kept_includes.file = reached.file AND kept_includes.label = reached.label
    WHERE NOT reached.is_kept
),

-- A source may read the file and still skip the line, under its own macros.
causes AS (
    SELECT
        candidates.file,
        candidates.in_file,
        candidates.header
    FROM candidates
    INNER JOIN listed ON candidates.file = listed.new_file
    INNER JOIN sizes ON candidates.file = sizes.new_file
    WHERE
        NOT sizes.is_source
        OR EXISTS (
            SELECT 1 FROM source_includes AS obeyed
            WHERE
                obeyed.snapshot = listed.larger_snapshot
                AND obeyed.source = listed.larger_file
                AND obeyed.file = candidates.in_label
                AND obeyed.header = candidates.label
        )
)

SELECT
    listed.new_file AS file,
    sizes.old_count,
    sizes.new_count,
    causes.in_file,
    CASE WHEN listed.change = 'grew' THEN causes.header END AS new_include,
    sizes.old_completeness,
    sizes.new_completeness,
    CASE WHEN measure.is_lines THEN sizes.old_lines END AS old_lines,
    CASE WHEN measure.is_lines THEN sizes.new_lines END AS new_lines,
    listed.change,
    listed.place,
    CASE WHEN listed.change = 'shrank' THEN causes.header END AS removed_include
FROM listed
CROSS JOIN measure
INNER JOIN sizes ON listed.new_file = sizes.new_file
LEFT JOIN causes ON listed.new_file = causes.file
UNION ALL
SELECT
    snapshot AS file,
    NULL AS old_count,
    NULL AS new_count,
    NULL AS in_file,
    NULL AS new_include,
    NULL AS old_completeness,
    NULL AS new_completeness,
    NULL AS old_lines,
    NULL AS new_lines,
    'no such snapshot' AS change,
    NULL AS place,
    NULL AS removed_include
FROM asked
WHERE snapshot NOT IN (SELECT snapshots.name FROM snapshots)
ORDER BY change, place, in_file, new_include, removed_include
