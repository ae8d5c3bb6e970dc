"""All that reasons about the boxes of Doxygen's graphs."""
