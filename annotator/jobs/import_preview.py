"""What an import would do, worked out by the import's own code. It changes nothing in the project."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from analysis.errors import Refusal
from annotator.actions.coded_tables import Edit
from annotator.actions.imports import delete_uploads
from annotator.jobs.attempt import Attempt, Progress
from annotator.jobs.intake import Intake, input_files, open_intake
from annotator.jobs.intake.parses import load_parses, pass_on_parses
from annotator.jobs.intake.sampling import sampled_essays
from annotator.jobs.intake.wording import counted
from annotator.models import Job, Project
from annotator.readers.choices import Choices

MOST_TABLES, MOST_COLUMNS, MOST_LEVELS, MOST_GROUPS, MOST_EDITS = 10, 60, 12, 300, 200
EXAMPLES, EXAMPLE_CHARACTERS = 3, 240


@dataclass
class Preview:
    error: str = ""
    formats: list[str] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)
    has_codes: bool = False
    facets: list[tuple[str, list[tuple[str, int]]]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    has_work: bool = False
    levels: list[str] = field(default_factory=list)
    groups: list[dict[str, Any]] = field(default_factory=list)
    examples: list[dict[str, str]] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    edit_count: int = 0
    problems: list[str] = field(default_factory=list)


def run(attempt: Attempt) -> None:
    job = attempt.job
    with input_files(job) as paths:
        preview = make_preview(
            job.project, paths, Choices.from_data(job.arguments), attempt.progress, attempt
        )
    attempt.finish("The preview is ready.", asdict(preview))


def discard_inputs(job: Job) -> None:
    if job.status != Job.Status.DONE:  # else the import is still to read them
        delete_uploads(job.uploads.all())


def make_preview(
    project: Project,
    paths: Sequence[Path],
    choices: Choices,
    progress: Progress,
    attempt: Attempt | None = None,
) -> Preview:
    """A refusal is part of the preview, because another choice of columns or filters may lift it."""
    preview = Preview()
    try:
        with open_intake(project, paths, choices) as intake:
            _describe_files(preview, intake)
            try:
                intake.read(progress)
                if attempt:
                    load_parses(intake, attempt.job)
                _describe_outcome(preview, intake, progress)
                if attempt and choices.sample:
                    pass_on_parses(intake, attempt)
            finally:
                preview.facets, preview.problems = intake.census.facets(), intake.problems()
    except Refusal as refusal:
        preview.error = refusal.message
    return preview


def _describe_files(preview: Preview, intake: Intake) -> None:
    readings = intake.corpus.readings
    formats = Counter(reading.format for reading in readings)
    preview.formats = [f"{name}: {counted(count, 'file')}" for name, count in formats.items()]
    tables = [reading for reading in readings if reading.columns][:MOST_TABLES]
    preview.tables = [
        {"name": t.file_name, "columns": list(t.columns.items())[:MOST_COLUMNS]} for t in tables
    ]
    preview.has_codes = intake.has_codes


def _describe_outcome(preview: Preview, intake: Intake, progress: Progress) -> None:
    spool, passing = intake.spool, intake.count()
    intake.check_new_rows()
    if goal := intake.choices.sample:
        for count, _ in enumerate(sampled_essays(intake, goal), start=1):
            progress(count, 0, "Drawing the sample")
    else:
        spool.execute("UPDATE essays SET targets = (SELECT count(*) FROM rows WHERE essay = n)")
    codings = decisions = 0
    for plan in intake.code_plans("state = 'present'"):
        codings, decisions = codings + len(plan.codings), decisions + len(plan.decisions)
        preview.has_work |= bool(plan)
        preview.edit_count += len(plan.edits)
        preview.edits += plan.edits[: MOST_EDITS - len(preview.edits)]
        progress(0, 0, "Comparing the codes")
    codings += spool.value("SELECT count(*) FROM rows JOIN essays ON n = essay WHERE state != 'present'")
    new, gaining, present = (intake.count(f"state = '{state}'") for state in ("new", "gains_text", "present"))
    preview.has_work |= bool(new or gaining)
    lines = {
        "{} will be added.": (new, "essay"),
        "The text of {} will be added.": (gaining, "coded essay"),
        "{} will be stored.": (codings, "coded row"),
        "Edits to {} will be recorded as decisions.": (decisions, "noun phrase"),
        "The project already has {}.": (present, "essay"),
        "The filters leave out {}.": (intake.census.essays - intake.admitted, "essay"),
        "The sample leaves out {}.": (passing - intake.count(), "essay"),
        "Given twice, and imported once: {}.": (intake.remarks["repeat"], "essay"),
        "The same text as another essay: {}.": (intake.remarks["equal"], "essay"),
        "Probably not English: {}.": (intake.remarks["foreign"], "essay"),
    }
    preview.summary = ["Nothing would be added or changed."] * (not preview.has_work)
    preview.summary += [line.format(counted(*count)) for line, count in lines.items() if count[0]]
    preview.sources = [source for (source,) in spool.execute("SELECT DISTINCT source FROM essays LIMIT 20")]
    _count_groups(preview, intake)
    for (number,) in spool.execute("SELECT n FROM essays WHERE digest != '' LIMIT ?", (EXAMPLES,)):
        essay = intake.essay(number)
        about = {name: getattr(essay, name) for name in ("essay_id", "writer_id", "l1", "proficiency")}
        preview.examples.append(about | {"text": " ".join(essay.text.split())[:EXAMPLE_CHARACTERS]})


def _count_groups(preview: Preview, intake: Intake) -> None:
    spool = intake.spool
    commonest = "SELECT level FROM essays GROUP BY level ORDER BY count(*) DESC LIMIT ?"
    preview.levels = sorted(level for (level,) in spool.execute(commonest, (MOST_LEVELS,)))
    by_level = spool.execute("SELECT l1, level, count(*) FROM essays GROUP BY l1, level")
    cells = {(l1, level): count for l1, level, count in by_level}
    totals = spool.execute(
        "SELECT l1, count(*), count(DISTINCT source || '/' || writer), sum(words), sum(targets) FROM essays "
        "GROUP BY l1 ORDER BY count(*) DESC, l1 LIMIT ?",
        (MOST_GROUPS,),
    )
    preview.groups = [
        {
            "l1": l1,
            "from_nationality": l1 in intake.census.from_nationality,
            "by_level": [cells.get((l1, level), 0) for level in preview.levels],
            **{"essays": essays, "writers": writers, "words": words, "phrases": phrases},
        }
        for l1, essays, writers, words, phrases in totals
    ]
