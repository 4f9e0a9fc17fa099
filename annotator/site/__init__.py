"""Wiring: settings, root URLs, WSGI, the Celery app and the `npcoder` command."""
