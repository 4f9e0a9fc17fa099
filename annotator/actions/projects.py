from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from analysis.errors import Refusal
from annotator.errors import Conflict
from annotator.models import Membership, Project, Role

LONGEST_NAME = 120


@transaction.atomic
def create_project(name: str, *, lead: User | None, is_demo: bool = False) -> Project:
    name = _free_name(name)
    stem = slugify(name, allow_unicode=True)[:LONGEST_NAME] or "project"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, is_demo=is_demo)
    if lead is not None:
        Membership.objects.create(project=project, user=lead, role=Role.LEAD)
    return project


@transaction.atomic
def change_settings(
    project: Project, *, name: str, hide_writers: bool, hide_articles: bool, reliability_starts_empty: bool
) -> None:
    """The address stays as it is, so that links and waiting saves survive a renaming."""
    Project.objects.filter(pk=project.pk).update(
        name=_free_name(name, own=project),
        hide_writers=hide_writers,
        hide_articles=hide_articles,
        reliability_starts_empty=reliability_starts_empty,
    )


def change_guidelines(project: Project, text: str, *, seen: str) -> None:
    """`seen` is the text that the lead started from, so that two leads cannot overwrite each other."""
    text, seen = (version.replace("\r\n", "\n").strip() for version in (text, seen))
    if not Project.objects.filter(pk=project.pk, guidelines__in=[seen, text]).update(guidelines=text):
        raise Conflict(
            "Another lead has changed these rules. Theirs are shown above: add what you need from them "
            "to your text, and save again.",
            code="stale_guidelines",
        )


def _free_name(name: str, *, own: Project | None = None) -> str:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A project's name needs 1 to {LONGEST_NAME} characters.", code="bad_name")
    if Project.objects.named(name) not in (None, own):
        raise Refusal(f"There is already a project called “{name}”. Choose another name.", code="name_taken")
    return name
