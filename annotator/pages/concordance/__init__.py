"""The concordance: its lines, its inconsistently coded nouns, and changes to many lines at once."""
