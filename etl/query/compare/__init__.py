"""Two snapshots side by side: which files are the same, what changed, and why."""
