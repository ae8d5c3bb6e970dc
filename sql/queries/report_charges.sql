-- The project's includes of externals, with the lines that come in by each, the most first.
SELECT
    file,
    header,
    charged_lines
FROM direct_includes
WHERE snapshot = :snapshot AND charged_lines > 0
ORDER BY charged_lines DESC, file ASC, header ASC
