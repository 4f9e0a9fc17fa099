"""The rows of a coded table become one named coder's work."""

from collections.abc import Mapping, Sequence
from itertools import chain

from django.contrib.auth.models import User

from analysis.errors import Refusal
from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.models import Change, Coding, Essay, Job, Phrase, Project
from annotator.readers.records import CodedRecord

UNNAMED_CODER = "Imported table"


def named_coder(project: Project, name: str) -> User:
    """The member with this user name, or else a stand-in account that nobody can enter."""
    member = User.objects.filter(memberships__project=project, username__iexact=name).first()
    if member:
        return member
    # Sign-up refuses a colon in a user name, so no person can hold this one.
    username = f"table:{project.pk}:{name.casefold()}"[:150]
    defaults = {"first_name": name[:150], "is_active": False, "password": "!"}
    return User.objects.get_or_create(username=username, defaults=defaults)[0]


def store_codes(job: Job, rows: Mapping[Essay, Sequence[CodedRecord]]) -> int:
    """Store some essays' rows inside the caller's transaction; returns how many codings changed."""
    phrases = _phrases_for(rows)
    default_name = job.arguments.get("coder") or UNNAMED_CODER
    names = {record.coder or default_name for record, _ in phrases}
    coders = {name: named_coder(job.project, name) for name in names}
    stored = Coding.objects.filter(phrase__essay__in=rows, coder__in=coders.values())
    codings = {(coding.phrase_id, coding.coder_id): coding for coding in stored}
    revised: dict[tuple[int, int], Coding] = {}
    for record, phrase in phrases:
        coder = coders[record.coder or default_name]
        coding = codings.setdefault((phrase.pk, coder.pk), blank_coding(phrase, coder))
        kept = [
            field for field in coding.accepted if record.values.get(field) in (None, coding.values[field])
        ]
        decided = {"is_target": True, "values": coding.values | record.values, "accepted": kept}
        if record.start is not None:
            decided |= {"start": record.start, "end": record.end}
        if revise(coding, job.project.scheme, decided):
            if (phrase.pk, coder.pk) in revised:
                raise Refusal(
                    f"{record.place}: an earlier row codes the same noun phrase differently. "
                    "Remove one, or add a coder column if two people coded it.",
                    code="coded_twice",
                )
            revised[phrase.pk, coder.pk] = coding
    store_revisions(list(revised.values()), origin=Change.Origin.IMPORT, by=job.created_by)
    return len(revised)


def _phrases_for(rows: Mapping[Essay, Sequence[CodedRecord]]) -> list[tuple[CodedRecord, Phrase]]:
    """Pair each row with its phrase: by its head, else by its id, else a new one."""
    known: dict[tuple[int, int | str | None], Phrase] = {}

    def remember(phrase: Phrase) -> None:
        known[phrase.essay_id, phrase.np_id] = phrase
        if phrase.head_start is not None:
            known[phrase.essay_id, phrase.head_start] = phrase

    for stored in Phrase.objects.filter(essay__in=rows):
        remember(stored)
    pairs = []
    added: dict[Essay, list[Phrase]] = {}
    for essay, records in rows.items():
        new = []
        for record in records:
            phrase = known.get((essay.pk, record.head_start)) or known.get((essay.pk, record.np_id))
            if phrase is None:
                new.append(phrase := _new_phrase(essay, record))
                remember(phrase)
            pairs.append((record, phrase))
        added[essay] = new
        essay.target_count += sum(phrase.is_target for phrase in new)
    Phrase.objects.bulk_create(chain.from_iterable(added.values()))
    Essay.objects.bulk_update([essay for essay in rows if added[essay]], ["target_count"])
    return pairs


def _new_phrase(essay: Essay, record: CodedRecord) -> Phrase:
    return Phrase(
        essay=essay,
        np_id=record.np_id,
        start=record.start,
        end=record.end,
        head_start=record.head_start,
        head_end=record.head_end,
        left=record.left,
        words=record.phrase,
        right=record.right,
        # In a parsed essay, a phrase that the parser missed is this coder's repair.
        is_target=not essay.text_hash,
    )
