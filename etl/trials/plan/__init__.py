"""Chooses groups and precompiled headers for a faster build, proves them, and times them."""
