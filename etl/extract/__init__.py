"""Extract: read Doxygen's sites, a build's commands and git's history. Knows no database."""
