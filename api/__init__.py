"""The REST API. The coding page is its first client."""
