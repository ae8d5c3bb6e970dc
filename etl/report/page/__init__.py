"""One snapshot as a self-contained HTML page."""
