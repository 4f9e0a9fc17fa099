"""Any number of essays, dealt at random from the sentences of a few, and made-up codes for them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tomllib import loads

import annotator
from analysis.spreadsheets import write_csv
from annotator.language.extraction import extract
from annotator.readers import read_essays
from annotator.scheme import default_scheme
from annotator.scheme.rules import with_dependencies

Row = dict[str, str]
NATIVE = "English"
LEARNER_GROUPS = 3
WORDS = 200
SLIP = 0.1  # a coder's chance of choosing at random in a judged field


class Corpus:
    def __init__(self, source: Path | None) -> None:
        if source:
            texts = [(essay.l1, essay.text) for essay in read_essays([source])]
        else:
            samples = Path(annotator.__file__).with_name("demo").joinpath("essays.toml")
            texts = [(e["l1"], e["text"]) for e in loads(samples.read_text(encoding="utf-8"))["essays"]]
        self.sentences: dict[str, list[str]] = defaultdict(list)
        for l1, text in texts:
            self.sentences[l1] += re.split(r"(?<=[.!?]) ", " ".join(text.split()))
        learners = sorted(self.sentences.keys() - {NATIVE}, key=lambda l1: (-len(self.sentences[l1]), l1))
        self.l1s = [NATIVE, *learners[:LEARNER_GROUPS]]
        trial = [essay["text"] for essay in self.essays(200, "trial")]
        self.phrases_per_essay = sum(c.is_target for one in extract(trial) for c in one.candidates) / 200

    def essays(self, count: int, name: str, words: int = WORDS) -> Iterator[Row]:
        """Every third learner has a corrected text, which restores articles that were taken out."""
        chance = random.Random(name)
        for number in range(count):
            l1, drawn = self.l1s[number % len(self.l1s)], []
            while len(drawn) < words:
                drawn += chance.choice(self.sentences[l1]).split()
            is_corrected = l1 != NATIVE and number % 3 == 0
            kept = [w for w in drawn if not (is_corrected and w in ("a", "the") and chance.random() < 0.2)]
            yield {
                "essay_id": f"{name}-{number}",
                "writer_id": f"{name}-{number // 8}-{l1}",
                "l1": l1,
                "proficiency": "" if l1 == NATIVE else ("A2", "B1", "B2")[number // 8 % 3],
                "topic": f"Topic {chance.randrange(8)}",
                "age": str(18 + number // 8 % 12),
                "text": " ".join(kept),
                "text_corrected": " ".join(drawn) if is_corrected else "",
            }


def write_rows(path: Path, rows: Sequence[Row]) -> Path:
    write_csv(path, list(rows[0]), (row.values() for row in rows))
    return path


def coded(exported: Sequence[Row], coder: str) -> list[Row]:
    """One coder's table for the rows of an export. Coders agree, but for their slips."""
    scheme, truth, own = default_scheme(), random.Random(0), random.Random(coder)
    ruled = {(rule.field, rule.level) for rule in scheme.dependencies}
    judged = {
        field.id: [level for level in field.level_names if (field.id, level) not in ruled]
        for field in scheme.fields
        if field.fill == "judged"
    }
    rows = []
    for row in exported:
        values = {field.id: row[field.name] for field in scheme.fields}
        for field, levels in judged.items():
            agreed = truth.choice(levels)
            values[field] = own.choice(levels) if own.random() < SLIP else agreed
        place = ("np_id", "essay_id", "start", "end", "head_start", "head_end", "phrase")
        rows.append(
            {name: row[name] for name in place} | {"coder": coder} | with_dependencies(scheme, values)
        )
    return rows
