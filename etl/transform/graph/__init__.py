"""Turns facts into answers. Knows no input format."""
