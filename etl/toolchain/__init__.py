"""Compile commands, and what the compiler gives when they run. Loads and trials share it."""
