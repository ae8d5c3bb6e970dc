"""Tries changes to a build with the real compiler, in a scratch copy, and proves them."""
