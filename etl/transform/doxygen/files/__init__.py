"""One number and one label for each file, however the documents refer to it."""
