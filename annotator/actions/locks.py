"""Makes a project's writers take turns on PostgreSQL, as SQLite's one write lock does already."""

from django.db import connection
from django.db.models import QuerySet
from django.http import Http404

from annotator.errors import Conflict
from annotator.models import Phrase, Project
from annotator.queries.prepared import prepared
from annotator.scheme import Scheme


@prepared
def _locked(project: int) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project).only("scheme_data").order_by()


def _shared(project: int, phrase: int) -> list[Project]:
    """Django has no FOR SHARE. Nothing but saves takes the phrase's lock, so it cannot cause a deadlock."""
    columns = "id, scheme_data, pg_advisory_xact_lock(%s)"
    query = f"SELECT {columns} FROM {Project._meta.db_table} WHERE id = %s FOR SHARE"
    return list(Project.objects.raw(query, [phrase, project]))


def _stored(project: Project, phrase: Phrase | None = None) -> Project:
    if phrase and connection.vendor == "postgresql":
        found = _shared(project.pk, phrase.pk)
    else:
        found = _locked(project.pk)
    if not found:
        raise Http404("The project has been deleted.")
    return found[0]


def lock_project(project: Project) -> None:
    """Until the transaction ends, others who lock the project or hold its scheme wait."""
    _stored(project)


def hold_scheme(project: Project, *, only_for: Phrase | None = None) -> None:
    """Bring the scheme up to date. Until the transaction ends it stays so, and no other save comes in.

    With `only_for`, saves of other phrases go on, so that coders do not queue behind each other's commits.
    """
    stored = _stored(project, only_for)
    if stored.scheme_data != project.scheme_data:
        project.scheme_data, project.scheme = stored.scheme_data, Scheme.from_data(stored.scheme_data)


def hold_same_scheme(project: Project, advice: str) -> None:
    """As `hold_scheme`, for work that was planned with the scheme and is wrong under another."""
    planned = project.scheme
    hold_scheme(project)
    if project.scheme != planned:
        raise Conflict(f"Someone has just changed the scheme. {advice}", code="stale_scheme")
