"""The changes that can be tried. Each says what it edits, and what may differ afterwards."""
