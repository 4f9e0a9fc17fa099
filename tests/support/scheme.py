from annotator.actions.scheme_changes import change_scheme
from annotator.models import Project
from annotator.scheme.edits import merge_level


def merge(project, field_id, level, *, into):
    """As another request would, so `project` keeps the scheme that it has read."""
    stored = Project.objects.get(pk=project.pk)
    field = stored.scheme.by_id[field_id]
    levels = {level.id: level for level in field.levels}
    change_scheme(stored, merge_level(stored.scheme, field, levels[level], into=levels[into]), by=None)


def preview(lead, path, data):
    return lead.post(f"/projects/study/scheme/{path}", data).context["preview"]


def change(lead, path, **data):
    confirmed = data | {"confirmed": preview(lead, path, data)["description"]}
    assert lead.post(f"/projects/study/scheme/{path}", confirmed).status_code == 302
