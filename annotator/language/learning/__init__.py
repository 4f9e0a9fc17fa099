"""Learns suggestions from confirmed codes. Like the cold start, it sees only article-free mentions."""
