-- The files that one of the ids_ queries has chosen, with their counts.
SELECT
    files.file_id,
    files.label,
    files.name,
    files.path,
    files.code_hash,
    files.kind,
    file_counts.direct_count,
    file_counts.header_count,
    file_counts.project_header_count,
    file_counts.unnamed_count,
    file_counts.possible_count,
    file_counts.includer_count,
    file_counts.source_count,
    file_counts.completeness,
    file_counts.doubt,
    file_counts.remedy,
    file_counts.further_doubt,
    file_counts.line_count,
    file_counts.total_lines,
    file_counts.project_total_lines,
    file_counts.cycle,
    file_counts.compiled_lines,
    file_counts.compile_seconds,
    file_counts.header_seconds,
    file_counts.is_estimate,
    file_counts.change_count
FROM files
INNER JOIN file_counts ON files.file_id = file_counts.file_id
WHERE files.file_id IN (SELECT chosen_files.file_id FROM chosen_files)
ORDER BY files.label
