"""Backups: a ZIP of every table as JSON lines, which SQLite and PostgreSQL both write and read."""
