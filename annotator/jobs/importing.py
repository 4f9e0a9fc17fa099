"""From files to stored essays, phrases and codes.

Everything is checked first. New essays are then stored out of sight, and what people can already see
changes in the last transaction, so a failed import stores nothing.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from annotator.actions.coded_tables import CodePlan
from annotator.actions.imports import delete_uploads
from annotator.actions.late_texts import attach_text
from annotator.actions.staging import Arrival, discard_staged, publish_essays, stage_essays
from annotator.jobs.attempt import Attempt
from annotator.jobs.intake import Intake, input_files, open_intake
from annotator.jobs.intake.sampling import chosen_essays, sampled_essays
from annotator.jobs.intake.wording import counted
from annotator.models import Job
from annotator.readers.choices import Choices

ESSAYS_PER_TRANSACTION = 200
PHRASES_PER_TRANSACTION = 2_000
# Coders' saves wait for the last transaction, so it may take only a few seconds.
CHANGES_AT_ONCE = 20_000
CHANGES_PER_PLACED_PHRASE = 3  # giving a coded phrase its text takes as long as this many


class Step(NamedTuple):
    """A change to essays that people can already see."""

    size: int
    make: Callable[[], None]


@dataclass
class Tally:
    present: int = 0
    texts: int = 0
    codings: int = 0
    decisions: int = 0

    def add(self, plan: CodePlan) -> None:
        self.codings += len(plan.codings)
        self.decisions += len(plan.decisions)

    def describe(self, essays: int, targets: int) -> str:
        sentences = {
            f"Added {counted(essays, 'essay')} with {counted(targets, 'target noun phrase')}.": essays,
            f"Added the text of {counted(self.texts, 'coded essay')}.": self.texts,
            f"Stored {counted(self.codings, 'coding')}.": self.codings,
            f"Recorded edits to {counted(self.decisions, 'noun phrase')}.": self.decisions,
        }
        said = [sentence for sentence, count in sentences.items() if count] or [
            "Nothing was added or changed."
        ]
        present = f"The project already had {counted(self.present, 'essay')}."
        return " ".join(said + [present] * bool(self.present))


def run(attempt: Attempt) -> None:
    job, tally = attempt.job, Tally()
    choices = Choices.from_data(job.arguments)
    with input_files(job) as paths, open_intake(job.project, paths, choices, job) as intake:
        intake.read(attempt.progress)
        intake.check_new_rows()
        if intake.spool.value("SELECT count(*) FROM rows") > CHANGES_AT_ONCE:
            deque(intake.code_plans("state = 'present'"), maxlen=0)  # meets any refusal before the first step
        gaining_text = _stage_essays(attempt, intake, tally)
        _stage_codes(attempt, intake, tally)
        steps: deque[Step] = deque()
        size = 0
        for step in _steps(attempt, intake, gaining_text, tally):
            steps.append(step)
            size += step.size
            while size > CHANGES_AT_ONCE:
                size -= steps[0].size
                steps.popleft().make()
        with attempt.writing():
            for step in steps:
                step.make()
            attempt.finish(tally.describe(*publish_essays(job)), {"warnings": intake.problems()})


def clean_up(job: Job) -> None:
    discard_staged(job)


def discard_inputs(job: Job) -> None:
    delete_uploads(job.uploads.all())


def _stage_essays(attempt: Attempt, intake: Intake, tally: Tally) -> list[int]:
    """Returns the chosen essays that the project has without their text."""
    goal, gaining_text = intake.choices.sample, []
    total = 0 if goal else intake.count("state = 'new'")

    def arrivals() -> Iterator[Arrival]:
        for chosen in sampled_essays(intake, goal) if goal else chosen_essays(intake, "state = 'new'"):
            tally.present += chosen.state == "present"
            if chosen.state == "gains_text":
                gaining_text.append(chosen.number)
            elif chosen.arrival:
                yield chosen.arrival

    done = 0
    attempt.progress(done, total, "Finding noun phrases")
    for batch in _batches(arrivals()):
        with attempt.writing():
            stage_essays(attempt.job, batch)
        done += len(batch)
        attempt.progress(done, total, "Finding noun phrases")
    if not goal:
        tally.present = intake.count("state = 'present'")
        gaining_text += [
            n for (n,) in intake.spool.execute("SELECT n FROM essays WHERE state = 'gains_text'")
        ]
    return gaining_text


def _batches(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    batch, phrases = [], 0
    for arrival in arrivals:
        batch.append(arrival)
        phrases += len(arrival.phrases)
        if len(batch) >= ESSAYS_PER_TRANSACTION or phrases >= PHRASES_PER_TRANSACTION:
            yield batch
            batch, phrases = [], 0
    if batch:
        yield batch


def _stage_codes(attempt: Attempt, intake: Intake, tally: Tally) -> None:
    if not intake.has_codes:
        return
    staged = attempt.job.staged_essays.values_list("pk", "given_id", "source").iterator()
    intake.spool.executemany("UPDATE essays SET pk = ? WHERE id = ? AND source = ?", staged)
    total = intake.spool.value("SELECT count(*) FROM rows")
    for plan in intake.code_plans("state IN ('new', 'staged')"):
        _apply(attempt, plan, tally)
        attempt.progress(tally.codings, total, "Storing codes")


def _steps(attempt: Attempt, intake: Intake, gaining_text: list[int], tally: Tally) -> Iterator[Step]:
    def attach(number: int, arrival: Arrival) -> None:
        with attempt.writing():
            essay = intake.spool.stored_essays([number]).get(number)
            if essay and not essay.text_hash:
                attach_text(essay, arrival, intake.project.scheme, by=attempt.job.created_by)
                tally.texts += 1
            for plan in intake.code_plans(f"n = {number}"):
                _apply(attempt, plan, tally)

    for plan in intake.code_plans("state = 'present'"):
        if plan:
            yield Step(len(plan), partial(_apply, attempt, plan, tally))
        attempt.progress(0, 0, "Comparing the codes")
    numbers = ", ".join(map(str, gaining_text))
    for done, chosen in enumerate(chosen_essays(intake, f"n IN ({numbers})") if numbers else ()):
        if chosen.arrival:
            size = CHANGES_PER_PLACED_PHRASE * (chosen.targets + 1)
            yield Step(size, partial(attach, chosen.number, chosen.arrival))
        attempt.progress(done, len(gaining_text), "Placing the coded phrases in their texts")


def _apply(attempt: Attempt, plan: CodePlan, tally: Tally) -> None:
    with attempt.writing():
        plan.apply(by=attempt.job.created_by)
    tally.add(plan)
