-- Each way in which the lines of a file that the build obeys name a header.
SELECT DISTINCT spelling
FROM include_lines
WHERE snapshot = :snapshot AND file = :file AND header = :header AND taken
