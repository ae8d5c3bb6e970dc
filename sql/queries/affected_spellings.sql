-- Each name that an #include line or a flag looks for, with the header that it finds or else with
-- the line's file. A skipped line counts only from Doxygen, whose macros need not be the build's.
SELECT
    coalesce(include_lines.header, include_lines.file) AS file,
    include_lines.spelling
FROM include_lines
INNER JOIN snapshots ON include_lines.snapshot = snapshots.name
WHERE snapshots.name = :snapshot AND (include_lines.taken OR snapshots.input_kind = 'doxygen')
UNION
-- Without a line, all that is known of the name is its last part.
SELECT
    files.label AS file,
    files.name AS spelling
FROM includes
INNER JOIN files ON includes.header_id = files.file_id
WHERE files.snapshot_id = :snapshot_id AND includes.line IS NULL
