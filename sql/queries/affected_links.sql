-- Each file with a module that it provides or imports, or the unity source that it is a member of.
SELECT
    file,
    kind,
    name
FROM other_dependencies
WHERE snapshot = :snapshot AND kind IN ('module', 'import')
UNION ALL
SELECT
    source AS file,
    'member' AS kind,
    unity_source AS name
FROM source_units
WHERE snapshot = :snapshot AND unity_source IS NOT NULL
