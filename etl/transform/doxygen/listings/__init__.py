"""What the text of the files adds to Doxygen's record, and corrects in it."""
