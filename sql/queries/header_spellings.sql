-- Each header, with each way in which a line that the build obeys names it.
SELECT DISTINCT
    header,
    spelling
FROM include_lines
WHERE snapshot = :snapshot AND header IS NOT NULL AND taken
