-- Each file, with the names of what it probes for or embeds, and of the links that it searches.
SELECT
    file,
    name
FROM other_dependencies
WHERE snapshot = :snapshot AND kind IN ('probe', 'embed', 'folder')
