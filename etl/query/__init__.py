"""The questions. Each gives typed records, which `wording/`, `cli/` and the report put in words."""
