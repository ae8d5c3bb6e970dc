"""The layouts that only the commands use. `etl.wording` has what they share with the report."""
