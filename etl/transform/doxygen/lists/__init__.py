"""The direct includes that Doxygen recorded, on the page of a file or in its XML."""
