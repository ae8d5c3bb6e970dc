"""Load: the only writer of snapshots. It names each one, and replaces it in one transaction."""
