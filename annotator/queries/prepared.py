"""For the reads of every save, which Django takes ten times longer to build than the database to answer."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from django.db.models import Model, QuerySet

_UNUSED_KEY = 2**31 - 1  # Django drops a comparison with a number that the column cannot hold


def prepared[**P, M: Model](build: Callable[P, QuerySet[M]]) -> Callable[P, list[M]]:
    """Turns a function that builds a query of whole models into one that runs it, from SQL made only once.

    Positional arguments are keys or strings, which `build` may only compare with columns. Keyword arguments
    may shape the query.
    """

    @cache
    def compiled(stand_ins: tuple[int | str, ...], **shape: Any) -> tuple[Any, str, tuple[Any, ...]]:
        rows = build(*stand_ins, **shape)  # type: ignore[arg-type]
        sql, parameters = rows.query.sql_with_params()
        if any(stand_in not in parameters for stand_in in stand_ins):
            raise TypeError(f"{build.__name__} does not pass each argument to the database as it is.")
        return rows.model._default_manager, sql, parameters

    @wraps(build)
    def run(*values: P.args, **shape: P.kwargs) -> list[M]:
        options: dict[str, Any] = shape
        given = {
            f"<argument {place}>" if isinstance(value, str) else _UNUSED_KEY - place: value
            for place, value in enumerate(values)
        }
        manager, sql, parameters = compiled(tuple(given), **options)
        return list(manager.raw(sql, [given.get(parameter, parameter) for parameter in parameters]))

    return run
