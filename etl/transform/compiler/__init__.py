"""Turns what the preprocessor saw into facts."""
