"""One module for each layout that is no table."""
