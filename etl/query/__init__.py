"""The questions. Each gives typed records, which `cli/` and the report put into words."""
