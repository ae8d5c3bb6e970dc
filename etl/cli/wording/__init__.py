"""Typed results as sentences, tables and diagrams."""
