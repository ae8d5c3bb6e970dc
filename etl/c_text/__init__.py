"""Reads the text of C and C++ files: comments, directives and their conditions."""
