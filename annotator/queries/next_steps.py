"""What a project's lead should do next, the most pressing first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.urls import reverse

from annotator.models import Coding, Dataset, Job, Project, Purpose, Run
from annotator.models.decisions import Decision
from annotator.queries.blindness import withheld_ids
from annotator.queries.flags import open_flags
from annotator.queries.ledger import Entry
from annotator.queries.open_questions import has_questions
from annotator.queries.seats import Seat, team_of

IMPORT_KINDS = ("importing", "import_preview")


@dataclass(frozen=True)
class Step:
    title: str
    detail: str
    action: str
    url: str
    other_way: tuple[str, str] | None = None  # a link's words and address


def next_steps(seat: Seat, entries: Sequence[Entry]) -> list[Step]:
    """Never empty. `entries` is the project's ledger."""
    project = seat.project
    steps = list(_importing(project))
    if not entries:
        return steps or [_import_step(project, "Import essays")]
    groups = set(project.essays.values_list("writer__is_reference", flat=True).distinct())
    if len(groups) == 1 and not steps:
        steps.append(
            _import_step(project, f"Add essays by {'learners' if True in groups else 'native writers'}")
        )
    team, withheld = set(team_of(seat).values_list("pk", flat=True)), withheld_ids(seat)
    unfinished = [entry for entry in entries if _is_unfinished(entry)]
    steps += _assigning(project, entries, unfinished, team)
    steps += _flags(project, withheld)
    steps += _adjudicating(project, [e for e in entries if e.pk not in withheld], is_early=bool(unfinished))
    steps += _coding(seat, entries, unfinished, team)
    steps += _analysing(project, entries, is_early=bool(steps))
    return steps


def _url(name: str, project: Project) -> str:
    return reverse(name, args=[project.slug])


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _import_step(project: Project, title: str) -> Step:
    detail = "MuPDAR learns from essays by native writers, and compares learners’ essays with them."
    return Step(title, detail, "Import essays", _url("import", project))


def _importing(project: Project) -> Iterator[Step]:
    job = project.jobs.filter(kind__in=IMPORT_KINDS).defer("result").order_by("pk").last()
    if job is None:
        return
    url = job.get_absolute_url()
    if not job.is_finished:
        yield Step(f"{job.title} is under way", "It goes on if you leave.", "See its progress", url)
    elif job.status == Job.Status.FAILED and job.can_retry:
        again = ("Choose other files", _url("import", project))
        yield Step(f"{job.title} failed", "Nothing was added.", "See why", url, again)
    elif job.status == Job.Status.DONE and job.kind == "import_preview" and job.uploads.exists():
        yield Step(
            "Finish the import", "Your files are previewed, but not yet imported.", "Open the preview", url
        )


def _is_unfinished(entry: Entry) -> bool:
    return entry.is_assignable and not (entry.finishers and entry.assigned <= entry.finishers)


def _assigning(
    project: Project, entries: Sequence[Entry], unfinished: Sequence[Entry], team: set[int]
) -> Iterator[Step]:
    url, is_open = _url("team-assignments", project), not any(entry.assigned for entry in entries)
    if stranded := sum(bool(entry.assigned - entry.finishers - team) for entry in unfinished):
        detail = f"Someone has left the team with {_count(stranded, 'essay')} unfinished."
        yield Step("Pass on unfinished essays", detail, "Go to the assignments", url)
    if len(team) < 2 or not unfinished:
        return
    if is_open and not any(entry.in_sample for entry in entries):
        detail = "Draw a reliability sample, which two people code, and then share out the rest."
        yield Step("Assign the essays", detail, "Go to the assignments", url)
    elif not is_open and (waiting := sum(entry.is_waiting for entry in entries)):
        detail = f"Nobody has been given {_count(waiting, 'essay')}."
        yield Step("Share out the other essays", detail, "Go to the assignments", url)


def _flags(project: Project, withheld: set[int]) -> Iterator[Step]:
    essays = open_flags(project).values_list("phrase__essay", flat=True)
    if count := sum(essay not in withheld for essay in essays):
        detail = "A coder flags a noun phrase to ask about it."
        yield Step(f"Answer {_count(count, 'flag')}", detail, "Read the flags", _url("team-flags", project))


def _adjudicating(project: Project, entries: Sequence[Entry], *, is_early: bool) -> Iterator[Step]:
    """While coding goes on, only essays that two people have finished and nobody has adjudicated count."""
    has_decision = Exists(Decision.objects.filter(phrase__essay=OuterRef("pk")))
    decided = set(project.essays.filter(has_decision).values_list("pk", flat=True))
    if is_early:
        essays = [e.pk for e in entries if len(e.finishers) > 1 and e.pk not in decided]
    else:
        essays = [e.pk for e in entries if len(e.done) > 1 or e.pk in decided]
    if has_questions(project, essays):
        yield Step(
            "Settle the coders’ differences",
            "A noun phrase stays out of the analysis while its coders differ.",
            "Adjudicate",
            _url("adjudication", project),
            ("See the agreement", _url("agreement", project)),
        )


def _coding(
    seat: Seat, entries: Sequence[Entry], unfinished: Sequence[Entry], team: set[int]
) -> Iterator[Step]:
    project, me = seat.project, seat.user.pk
    code, progress = _url("coding-list", project), _url("team", project)
    left = f"Still to finish: {_count(len(unfinished), 'essay')}."
    if own := sum(_is_owed(entry, me) for entry in entries):
        yield Step("Code your essays", f"You have {_count(own, 'essay')} to finish.", "Go to coding", code)
    elif unfinished and len(team) < 2:
        invite = ("Invite coders", _url("team-members", project))
        yield Step("Code the noun phrases", left, "Go to coding", code, invite)
    elif unfinished and any(entry.assigned or entry.done.keys() - {me} for entry in entries):
        yield Step("Follow the coding", left, "See the team’s progress", progress)
    elif unfinished:
        yield Step("Code the noun phrases", left, "Go to coding", code)


def _is_owed(entry: Entry, person: int) -> bool:
    if person in entry.recoding:
        return entry.recoded.get(person, 0) < entry.targets
    return person in entry.assigned and entry.left_for(person) > 0


def _analysing(project: Project, entries: Sequence[Entry], *, is_early: bool) -> Iterator[Step]:
    """While other steps remain, only a run that was already asked for is worth a word."""
    url = _url("analysis", project)
    runs = Run.objects.filter(dataset__project=project).exclude(job__status=Job.Status.CANCELLED)
    run = runs.select_related("job").first()
    if run and not run.job.is_finished:
        yield Step(
            "MuPDAR is running", "It goes on if you leave.", "See its progress", run.get_absolute_url()
        )
    elif is_early:
        return
    elif run is None or run.dataset.with_suggestions:
        yield Step(
            "Run MuPDAR", "Coding is finished, and no differences are left.", "Go to the analysis", url
        )
    elif _has_changed(project, entries, run.dataset):
        detail = f"The project has changed since dataset {run.dataset.number} was frozen."
        last = ("See the last run", run.get_absolute_url())
        yield Step("Run MuPDAR again", detail, "Go to the analysis", url, last)
    elif not run.job.files.exists():
        again = ("Go to the analysis", url)
        yield Step(
            "The last run has no report", "Its page says why.", "See why", run.get_absolute_url(), again
        )
    else:
        detail = f"No code has changed since dataset {run.dataset.number} was frozen."
        exports = ("Datasets and exports", _url("datasets", project))
        yield Step("Read the report", detail, "Open the report", run.get_absolute_url(), exports)


def _has_changed(project: Project, entries: Sequence[Entry], dataset: Dataset) -> bool:
    since = {"phrase__essay__project": project, "updated_at__gt": dataset.created_at}
    return (
        dataset.scheme_data != project.scheme_data
        or not set(dataset.essay_ids) <= {entry.pk for entry in entries}
        or project.writers.filter(regrouped_at__gt=dataset.created_at).exists()
        or Decision.objects.filter(**since).exists()
        or Coding.objects.filter(purpose=Purpose.STUDY, **since).exists()
    )
