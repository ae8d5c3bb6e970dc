"""A SQLite database as a Datasette site."""
