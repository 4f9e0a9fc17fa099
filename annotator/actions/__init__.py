"""Every write, as a typed function that owns its transaction."""
