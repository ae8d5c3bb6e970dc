-- One source that uses a precompiled header or is a member of a unity source, if there is any.
SELECT source
FROM source_units
WHERE snapshot = :snapshot AND (precompiled_header IS NOT NULL OR unity_source IS NOT NULL)
ORDER BY source
LIMIT 1
