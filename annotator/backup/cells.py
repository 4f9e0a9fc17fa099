"""How a column's values are written as JSON and read back, without loss."""

import base64
import re
from collections.abc import Callable
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

Convert = Callable[[Any], Any]

_AS_THEY_ARE: list[tuple[Any, type]] = [
    (models.BooleanField, bool),
    (models.IntegerField, int),
    (models.FloatField, float),
    ((models.CharField, models.TextField, models.JSONField), str),
]
_ESCAPED_NULL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


def _stored(field: Any) -> Any:
    return _stored(field.target_field) if field.is_relation else field


def _plain_type(field: Any) -> type | None:
    return next((plain for kinds, plain in _AS_THEY_ARE if isinstance(_stored(field), kinds)), None)


def selection(field: Any) -> Any:
    """JSON stays text: that is quicker, and keeps JSON's null apart from SQL's."""
    return Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname


def encode(value: Any) -> str:
    """For the values that JSON has no type for. Times keep their microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def decoder(field: Any) -> Convert:
    """From a value that is not null to what the database's driver takes."""
    stored, plain = _stored(field), _plain_type(field)

    def checked(value: Any) -> Any:
        if type(value) is not plain:  # SQLite would store anything in any column
            raise ValueError(f"{field.column} holds a {type(value).__name__}")
        return value

    if plain:
        return checked
    if isinstance(stored, models.BinaryField):
        return lambda text: base64.b64decode(text, validate=True)
    return lambda text: stored.get_db_prep_save(stored.to_python(text), connection)


def without_nulls(field: Any, value: Any) -> Any:
    """PostgreSQL stores no null character. One character replaces one, so offsets stay right."""
    if not isinstance(value, str):
        return value
    if isinstance(field, models.JSONField):
        return _ESCAPED_NULL.sub(r"\1\\ufffd", value)
    return value.replace("\0", "\ufffd")
