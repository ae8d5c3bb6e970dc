"""A scratch copy of the build, and the changes that have been accepted in it."""
