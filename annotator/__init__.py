"""The Django app: from essays to coded noun phrases."""
