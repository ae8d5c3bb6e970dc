"""Transform: from what a site or a build says to the rows of a snapshot. Does no I/O."""
