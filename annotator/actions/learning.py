"""Starts the job that improves suggestions from a project's confirmed codes."""


def start_due_learning() -> None:
    """For the worker's sweep."""
