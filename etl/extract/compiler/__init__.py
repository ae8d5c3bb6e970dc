"""Reads a compilation database, and runs its commands through the preprocessor."""
