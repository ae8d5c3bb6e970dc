"""Which documents are of the latest run, and what is wrong with the others."""
