"""The commands: each takes its options, asks one question or runs one job, and prints."""
