from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from analysis.errors import Refusal
from annotator.models import Membership, Project, Role

LONGEST_NAME = 120


@transaction.atomic
def create_project(name: str, *, lead: User | None, is_demo: bool = False) -> Project:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A project's name needs 1 to {LONGEST_NAME} characters.", code="bad_name")
    if Project.objects.named(name):
        raise Refusal(f"There is already a project called “{name}”. Choose another name.", code="name_taken")
    stem = slugify(name, allow_unicode=True)[:LONGEST_NAME] or "project"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, is_demo=is_demo)
    if lead is not None:
        Membership.objects.create(project=project, user=lead, role=Role.LEAD)
    return project
