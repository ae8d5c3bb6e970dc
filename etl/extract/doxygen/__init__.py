"""Finds Doxygen's sites, and reads their documents."""
