"""Celery's broker on one computer: kombu's SQLAlchemy transport, on a SQLite file."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # kombu only hides what it has delivered, so the file would grow for ever.
        self.session.query(self.message_cls).filter_by(visible=False).delete(synchronize_session=False)
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    can_parse_url = True  # so the URL reaches SQLAlchemy whole
    polling_interval = 0.25
