-- Which 50 #include lines in a directory, or below it, save the most when deleted? They are
-- ranked by lines where those are known, and then by (source, header) pairs. The directory . is
-- the whole project. A saving needs the line's repeats in the same file to go too. A source's
-- own header comes last, as it has to stay.
SELECT
    snapshot,
    file,
    header,
    saved_inclusions,
    saving,
    line,
    condition,
    saved_lines,
    repeat_count,
    saved_seconds
FROM include_costs
WHERE
    :snapshot IN (snapshot, '')
    AND (
        rtrim(:directory, '/') = '.'
        OR substr(file, 1, length(rtrim(:directory, '/')) + 1) = rtrim(:directory, '/') || '/'
    )
    AND saved_inclusions > 0
ORDER BY
    coalesce(is_own_header, FALSE) ASC,
    saved_lines DESC NULLS LAST,
    saved_inclusions DESC,
    snapshot ASC,
    file ASC,
    header ASC
LIMIT 50
