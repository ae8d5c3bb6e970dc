"""Load the include graph of a build, or of Doxygen's output, into SQLite or Postgres."""
