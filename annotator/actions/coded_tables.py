"""The rows of a coded table become one named coder's work, and the edits in an export become decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import F

from analysis.errors import Refusal
from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.actions.decisions import record_decisions
from annotator.actions.edited_exports import edits_in, was_coded_elsewhere
from annotator.actions.many_rows import update_rows
from annotator.language.context import in_context
from annotator.models import Change, Coding, Essay, EssayText, Phrase, Project, Purpose
from annotator.models.decisions import DecisionChange
from annotator.queries.final_codes import final_codes
from annotator.readers.locating import locate, parsed_match, with_head
from annotator.readers.records import CodedRecord, Warn

UNNAMED_CODER = "Imported table"
Rows = Mapping[Essay, Sequence[CodedRecord]]


class Edit(NamedTuple):
    place: str
    phrase: str
    field: str
    before: str
    after: str
    essay: int


def named_coder(project: Project, name: str) -> User:
    """The member with this user name, or else a stand-in account that nobody can enter, perhaps unsaved."""
    # Sign-up refuses a colon in a user name, so no person can hold this one.
    username = f"table:{project.pk}:{name.casefold()}"[:150]
    return (
        User.objects.filter(memberships__project=project, username__iexact=name).first()
        or User.objects.filter(username=username).first()
        or User(username=username, first_name=name[:150], is_active=False, password="!")
    )


def coded_twice(record: CodedRecord) -> Refusal:
    return Refusal(
        f"{record.place}: an earlier row codes the same noun phrase differently. "
        "Remove one, or add a coder column if two people coded it.",
        code="coded_twice",
    )


def _with_known_heads(records: Sequence[CodedRecord], phrases: Sequence[Phrase]) -> list[CodedRecord]:
    """A row that names a stored phrase needs no offsets."""
    heads = {phrase.np_id: phrase.head_start for phrase in phrases}
    return [
        replace(record, head_start=heads.get(record.np_id))
        if record.has_own_id and record.start is record.end is record.head_start is record.head_end is None
        else record
        for record in records
    ]


class CodePlan:
    """What some essays' rows would change. It is worked out without writing, so a preview can show it."""

    def __init__(self, project: Project, rows: Rows, coder: str, warn: Warn) -> None:
        self._project, self._coder, self._warn = project, coder, warn
        self._judged = {field.id for field in project.scheme.fields if field.fill == "judged"}
        self._coders: dict[str, User] = {}
        self._new_phrases: list[Phrase] = []
        self._renamed: list[Phrase] = []
        self.codings: list[Coding] = []
        self.decisions: dict[int, dict[str, object]] = {}
        self.edits: list[Edit] = []
        if rows := self._without_exported(rows):
            self._plan_codings(rows)

    def __len__(self) -> int:
        return len(self.codings) + len(self.decisions) + len(self._new_phrases)

    def __getstate__(self) -> dict[str, object]:
        """A plan can wait on disk until it is applied, which gives no warnings."""
        return vars(self) | {"_warn": None}

    def _without_exported(self, rows: Rows) -> Rows:
        def is_exported(record: CodedRecord) -> bool:
            return bool(record.status) and not (record.coder or self._coder)

        rest = dict(rows)
        returning = [e for e, records in rows.items() if e.project_id and any(map(is_exported, records))]
        for essay, codes in final_codes(self._project, returning, with_excluded=True) if returning else ():
            by_id = {code.phrase.np_id: code for code in codes}
            by_head = {code.phrase.head_start: code for code in codes if code.phrase.head_start is not None}
            others = []
            for record in rest.pop(essay):
                code = by_id.get(record.np_id) or by_head.get(record.head_start)
                if code is None or not is_exported(record) or was_coded_elsewhere(record, code, self._judged):
                    others.append(record)
                elif amendment := edits_in(record, code, self._project.scheme, self._warn):
                    self.decisions[code.phrase.pk] = amendment
                    self._note_edits(essay.pk, record, code.phrase.parsed | code.values, amendment["values"])
            if others:
                rest[essay] = others
        return rest

    def _note_edits(
        self, essay: int, record: CodedRecord, before: Mapping[str, str], after: Mapping[str, str]
    ) -> None:
        for field in self._project.scheme.fields:
            if field.id in after and after[field.id] != before.get(field.id):
                old, new = (field.level_names.get(values.get(field.id, ""), "") for values in (before, after))
                self.edits.append(
                    Edit(record.place, record.phrase or record.np_id, field.name, old, new, essay)
                )

    def _plan_codings(self, rows: Rows) -> None:
        texts = dict(EssayText.objects.filter(essay__in=rows).values_list("essay", "text"))
        phrases: dict[int, list[Phrase]] = defaultdict(list)
        for phrase in Phrase.objects.filter(essay__in=rows).defer("parsed", "suggested").order_by("pk"):
            phrases[phrase.essay_id].append(phrase)
        studied = Coding.objects.filter(phrase__essay__in=rows, purpose=Purpose.STUDY)
        stored = {(coding.phrase_id, coding.coder_id): coding for coding in studied}
        coded = {phrase for phrase, _ in stored}
        for essay, records in rows.items():
            text = texts.get(essay.pk, "")
            done: dict[tuple[int, str], CodedRecord] = {}
            located = (
                locate(text, _with_known_heads(records, phrases[essay.pk]), self._warn) if text else records
            )
            for record, phrase in self._pair(essay, text, located, phrases[essay.pk], coded):
                coder = self._coder_of(record)
                earlier = done.setdefault((id(phrase), coder.username), record)
                if earlier.values != record.values:
                    raise coded_twice(record)
                if earlier is record and self._is_someones_work(record):
                    coding = stored.get((phrase.pk, coder.pk)) or blank_coding(phrase, coder)
                    self._revise(essay, coding, record)

    def _coder_of(self, record: CodedRecord) -> User:
        name = record.coder or self._coder or UNNAMED_CODER
        if name.casefold() not in self._coders:
            self._coders[name.casefold()] = named_coder(self._project, name)
        return self._coders[name.casefold()]

    def _is_someones_work(self, record: CodedRecord) -> bool:
        holds_only_the_parsers = record.status == "unfinished" and self._judged.isdisjoint(record.values)
        return bool(record.values) and not holds_only_the_parsers

    def _revise(self, essay: Essay, coding: Coding, record: CodedRecord) -> None:
        before = coding.values
        kept = [field for field in coding.accepted if record.values.get(field) in (None, before[field])]
        decided = {"is_target": True, "values": before | record.values, "accepted": kept}
        if record.start is not None and record.end is not None:
            decided |= {"start": record.start, "end": record.end}
        if record.note:
            decided["note"] = record.note
        if revise(coding, self._project.scheme, decided):
            self.codings.append(coding)
            if coding.pk:
                self._note_edits(essay.pk, record, before, record.values)

    def _pair(
        self, essay: Essay, text: str, records: Sequence[CodedRecord], phrases: list[Phrase], coded: set[int]
    ) -> list[tuple[CodedRecord, Phrase]]:
        """Each row with its phrase: by its head, else by its span or its id, else a new one."""
        by_head = {phrase.head_start: phrase for phrase in phrases if phrase.head_start is not None}
        by_id = {phrase.np_id: phrase for phrase in phrases}
        pairs = []
        for record in records:
            phrase = by_head.get(record.head_start) if record.head_start is not None else None
            if phrase is None and text and record.head_start is None:
                phrase = parsed_match(record, phrases)
            if phrase is None and text:
                record = with_head(text, record)
            if phrase is None and not (text and record.head_start is not None):
                phrase = by_id.get(record.np_id)
            if phrase is None:
                phrase = self._new_phrase(essay, text, record)
                phrases.append(phrase)
                if phrase.head_start is not None:
                    by_head[phrase.head_start] = phrase
                by_id[phrase.np_id] = phrase
            elif record.has_own_id and record.np_id not in by_id and phrase.pk and phrase.pk not in coded:
                coded.add(phrase.pk)
                phrase.np_id, by_id[record.np_id] = record.np_id, phrase
                self._renamed.append(phrase)
            pairs.append((record, phrase))
        return pairs

    def _new_phrase(self, essay: Essay, text: str, record: CodedRecord) -> Phrase:
        left, words, right = record.left, record.phrase, record.right
        if text and record.start is not None and record.end is not None:
            left, words, right = in_context(text, record.start, record.end)
        phrase = Phrase(
            essay=essay,
            np_id=record.np_id,
            start=record.start,
            end=record.end,
            head_start=record.head_start,
            head_end=record.head_end,
            left=left,
            words=words,
            right=right,
            # In a parsed essay, a phrase that the parser missed is this coder's repair.
            is_target=not text,
            added=bool(text),
            parsed={} if self._is_someones_work(record) else record.values,
        )
        self._new_phrases.append(phrase)
        return phrase

    def apply(self, *, by: User | None) -> None:
        """Inside the caller's transaction."""
        for coder in {
            coding.coder.username: coding.coder for coding in self.codings if not coding.pk
        }.values():
            if coder.pk is None:
                defaults = {"first_name": coder.first_name, "is_active": False, "password": "!"}
                coder.pk = User.objects.get_or_create(username=coder.username, defaults=defaults)[0].pk
        Phrase.objects.bulk_create(self._new_phrases)
        update_rows(self._renamed, ["np_id"])
        gains: dict[int, int] = defaultdict(int)
        for phrase in self._new_phrases:
            gains[phrase.essay_id] += phrase.is_target
        for gain in set(gains.values()) - {0}:
            essays = Essay.objects.filter(pk__in=[essay for essay in gains if gains[essay] == gain])
            essays.update(target_count=F("target_count") + gain)
        for coding in self.codings:
            if coding.pk is None:  # its phrase and coder may only now have keys
                coding.phrase, coding.coder = coding.phrase, coding.coder
        store_revisions(self.codings, origin=Change.Origin.IMPORT, by=by)
        record_decisions(self._project, self.decisions, origin=DecisionChange.Origin.IMPORT, by=by)
