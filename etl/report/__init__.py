"""What people look at in a browser: the report page, and the Datasette site."""
