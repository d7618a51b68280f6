"""One blueprint for each page of the interface."""
