"""The tables as they were after given migrations, which need not be today's."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from analysis.errors import Refusal

Migration = tuple[str, str]  # app, name


def applied_migrations() -> list[Migration]:
    applied = sorted(MigrationLoader(connection).applied_migrations)
    refuse_newer(applied, "The database")
    return applied


def refuse_newer(migrations: Iterable[Migration], subject: str) -> None:
    known = MigrationLoader(None).graph.nodes
    if unknown := [".".join(migration) for migration in migrations if migration not in known]:
        raise newer(subject, f"this one does not know {unknown[0]}")


def newer(subject: str, evidence: str) -> Refusal:
    return Refusal(
        f"{subject} was written by a newer npcoder ({evidence}). Upgrade npcoder to open it. "
        "Nothing was changed.",
        code="newer_data",
    )


def models_after(migrations: list[Migration]) -> dict[str, type[Model]]:
    """By label. Sessions are left out: their keys would let whoever reads a backup sign in."""
    models = MigrationLoader(None).project_state(migrations).apps.get_models(include_auto_created=True)
    return {
        model._meta.label_lower: model
        for model in models
        if model._meta.managed and not model._meta.proxy and model._meta.app_label != "sessions"
    }
