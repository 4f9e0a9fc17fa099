"""From files to stored essays, phrases and codes.

Everything is checked first. New essays are then stored out of sight, and what people can already see
changes in the last transaction, so a failed import stores nothing.
"""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from annotator.actions.coded_tables import CodePlan
from annotator.actions.imports import delete_uploads
from annotator.actions.late_texts import attach_text
from annotator.actions.locks import hold_same_scheme, hold_scheme
from annotator.actions.staging import Arrival, discard_staged, publish_essays, stage_essays
from annotator.jobs.attempt import Attempt
from annotator.jobs.intake import Intake, input_files, open_intake
from annotator.jobs.intake.parses import load_parses
from annotator.jobs.intake.sampling import Chosen, chosen_essays, sampled_essays
from annotator.jobs.intake.wording import counted
from annotator.models import Job
from annotator.readers.choices import Choices

ESSAYS_PER_TRANSACTION = 200
PHRASES_PER_TRANSACTION = 2_000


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
        load_parses(intake, job)
        gaining_text = _stage_essays(attempt, intake, tally)
        _stage_codes(attempt, intake, tally)
        with _on_disk(_changes(attempt, intake, gaining_text)) as changes:
            attempt.progress(0, 0, "Storing the changes")
            with attempt.writing():
                if intake.has_codes:
                    hold_same_scheme(job.project, "Nothing was imported. Try again.")
                else:
                    hold_scheme(job.project)
                for change in changes:
                    _make(change, job, intake, tally)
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
    for batch in _transactions(arrivals()):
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


def _transactions(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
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
        with attempt.writing():
            _make(plan, attempt.job, intake, tally)
        attempt.progress(tally.codings, total, "Storing codes")


def _changes(attempt: Attempt, intake: Intake, gaining_text: list[int]) -> Iterator[CodePlan | Chosen]:
    """To essays that people already see. Saves wait while they are made, so the slow work is done here."""
    for plan in intake.code_plans("state = 'present'"):
        if plan:
            yield plan
        attempt.progress(0, 0, "Comparing the codes")
    numbers = ", ".join(map(str, gaining_text))
    for done, chosen in enumerate(chosen_essays(intake, f"n IN ({numbers})") if numbers else ()):
        yield chosen
        attempt.progress(done, len(gaining_text), "Finding noun phrases in the coded essays")


@contextmanager
def _on_disk[Item](items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Works all the items out at once, without holding them in memory."""
    with tempfile.TemporaryFile() as file:
        count = 0
        for item in items:
            pickle.dump(item, file)
            count += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(count))


def _make(change: CodePlan | Chosen, job: Job, intake: Intake, tally: Tally) -> None:
    if isinstance(change, CodePlan):
        change.apply(by=job.created_by)
        tally.add(change)
        return
    essay = intake.spool.stored_essays([change.number]).get(change.number)
    if essay and change.arrival and not essay.text_hash:
        attach_text(essay, change.arrival, job.project.scheme, by=job.created_by)
        tally.texts += 1
    for plan in intake.code_plans(f"n = {change.number}"):
        _make(plan, job, intake, tally)
