"""Thin views: check access, read the input, call one action or query, respond."""
