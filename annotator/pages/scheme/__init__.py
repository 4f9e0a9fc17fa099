"""Changing a project's scheme, always by way of a preview."""
