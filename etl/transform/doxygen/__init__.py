"""Turns Doxygen's documents into facts."""
