"""The database: its address, connections, tables, upgrades and bundled SQL."""
