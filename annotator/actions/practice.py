"""Marks answer keys, and gives them to people as practice."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from analysis.errors import Refusal
from annotator.actions.locks import lock_project
from annotator.models import Coding, Essay, Project, Purpose
from annotator.models.assignments import Assignment
from annotator.queries.ledger import ledger
from annotator.queries.practice import key_obstacles


@transaction.atomic
def mark_key(project: Project, essay: Essay) -> None:
    """Whoever is practising already gets the new key too."""
    lock_project(project)
    if obstacle := key_obstacles(project, ledger(project, [essay.pk]))[essay.pk]:
        raise Refusal(f"Essay {essay.given_id} cannot be an answer key: {obstacle}.", code="no_key")
    Essay.objects.filter(pk=essay.pk).update(is_answer_key=True)
    practising = Assignment.objects.filter(essay__project=project, purpose=Purpose.PRACTICE).values("coder")
    for user in User.objects.filter(pk__in=practising, memberships__project=project):
        _give(project.essays.filter(pk=essay.pk), user)


@transaction.atomic
def unmark_key(project: Project, essay: Essay) -> None:
    lock_project(project)
    Essay.objects.filter(pk=essay.pk).update(is_answer_key=False)
    _withdraw(essay.assignments.all())


@transaction.atomic
def give_practice(project: Project, user: User) -> int:
    """Returns how many essays were added."""
    lock_project(project)
    return _give(project.essays.filter(is_answer_key=True), user)


@transaction.atomic
def excuse_from_practice(project: Project, user: User) -> None:
    lock_project(project)
    _withdraw(Assignment.objects.filter(essay__project=project, coder=user))


def _give(keys: QuerySet[Essay], user: User) -> int:
    """Those whose codes made a key learn nothing from it."""
    own = Coding.objects.filter(phrase__essay__in=keys, coder=user, purpose=Purpose.STUDY)
    new = keys.exclude(pk__in=own.values("phrase__essay")).exclude(assignments__coder=user)
    return len(
        Assignment.objects.bulk_create(Assignment(essay=e, coder=user, purpose=Purpose.PRACTICE) for e in new)
    )


def _withdraw(assignments: QuerySet[Assignment]) -> None:
    """Practice that was begun stays for good: it is what bars someone who saw a key from coding the essay."""
    begun = Coding.objects.filter(
        phrase__essay=OuterRef("essay"), coder=OuterRef("coder"), purpose=Purpose.PRACTICE
    )
    assignments.filter(~Exists(begun), purpose=Purpose.PRACTICE).delete()
