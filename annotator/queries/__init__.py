"""Reads that pages, the API, jobs and commands share. Nothing here writes."""
