-- Which 50 sources take longest to compile, and how much of that do their headers take? The
-- seconds are CPU seconds, over all of a source's commands.
SELECT
    snapshot,
    file AS source,
    compile_seconds,
    header_seconds,
    is_estimate,
    compiled_lines,
    completeness
FROM file_summary
WHERE :snapshot IN (snapshot, '') AND compile_seconds IS NOT NULL
ORDER BY compile_seconds DESC, snapshot ASC, file ASC
LIMIT 50
