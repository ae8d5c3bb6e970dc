"""Tries cuts with the real compiler, in a scratch copy, and writes those that hold as a patch."""
