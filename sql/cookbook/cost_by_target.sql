-- What does each library or program cost to compile? The row without a target has the commands
-- whose output path names none.
SELECT
    snapshot,
    target,
    count(DISTINCT source) AS source_count,
    cast(sum(total_lines) AS BIGINT) AS total_lines,
    cast(sum(compiled_lines) AS BIGINT) AS compiled_lines,
    cast(round(cast(sum(compile_seconds) AS NUMERIC), 6) AS DOUBLE PRECISION) AS compile_seconds
FROM source_units
WHERE :snapshot IN (snapshot, '')
GROUP BY snapshot, target
ORDER BY snapshot ASC, compile_seconds DESC NULLS LAST, compiled_lines DESC, target ASC NULLS LAST
