"""Describes the place where an article could stand, for error detection."""

from collections.abc import Container, Iterator
from dataclasses import replace

from analysis.detection.slots import Slot
from annotator.language.corrections import NO_ARTICLE, corrected_forms
from annotator.language.parse import Parse, Token
from annotator.language.phrases import Phrase, find_phrases
from annotator.language.targets import verdict
from annotator.language.words import ARTICLES, labels, word_lists, words

FORMS = (NO_ARTICLE, "DA", "IA")
DISTANCES = (8, 40, 150)  # in tokens since a noun's last mention: an echo, recent, near
CLAUSE_REACH = 18  # tokens on each side
NOUNS_BEFORE, NOUNS_AFTER = 6, 3
# Kinds of feature that every slot has exactly once.
TRAITS = words(
    """lemma bare kind+ first+tag last+word inside l1+kind l1+opener l2+tag lt2 r1 r1+word rt2 frame governor
    governor+word above there root+dep after+kind conj seen+kind alike then"""
)


def article_slots(parse: Parse, corrected: str = "", heads: Container[int] | None = None) -> list[Slot]:
    """One for each target, or for each noun that starts at one of `heads`."""
    mentions: dict[str, list[Phrase]] = {}
    targets: list[Phrase] = []
    contexts: list[list[str]] = []
    for phrase in find_phrases(parse):
        earlier = mentions.setdefault(phrase.head.lemma.lower(), [])
        if not verdict(phrase)[0] if heads is None else phrase.head.start in heads:
            targets.append(phrase)
            contexts.append([*_around(phrase, parse), *_in_clause(phrase), *_in_discourse(phrase, earlier)])
        earlier.append(phrase)
    slots = [
        Slot(
            p.first.start,
            p.last.end,
            p.head.start,
            _form(p),
            context,
            list(_setting(n, targets, parse)),
            traits=[feature for feature in context if feature.partition(" ")[0] in TRAITS],
            gap=(p.article.start, p.article.end) if p.article else (p.first.start, p.first.start),
        )
        for n, (p, context) in enumerate(zip(targets, contexts, strict=True))
    ]
    # A text that came back unchanged may never have been read.
    if not corrected or corrected.split() == parse.text.split():
        return slots
    forms = corrected_forms(
        parse.text, corrected, [(slot.start, slot.head_start, slot.form) for slot in slots]
    )
    return [replace(slot, corrected=form) for slot, form in zip(slots, forms, strict=True)]


def _form(phrase: Phrase) -> str:
    return ARTICLES[article.lower] if (article := phrase.article) else NO_ARTICLE


def _kind(head: Token) -> str:
    """The tag, with what the word lists know of countability."""
    listed = "listed" if head.lemma.lower() in labels("animacy") else ""
    return f"{head.tag}/{labels('countability').get(head.lower, listed)}"


def _around(phrase: Phrase, parse: Parse) -> list[str]:
    """Words and tags in and beside the phrase, without articles or the capital that one may take."""
    head, tokens, article = phrase.head, parse.tokens, phrase.article
    opening = article.i if article else phrase.first.i
    inside = [token for token in tokens[opening : head.i] if token.lower not in ARTICLES]
    left = _left_of(opening, tokens)
    right = [token for token in tokens[head.i + 1 : head.i + 5] if token.lower not in ARTICLES]
    (l1, lt1), (l2, lt2), *_ = [(token.lower, token.tag) for token in left] + [("^", "^")] * 2
    (r1, rt1), (r2, rt2), *_ = [(token.lower, token.tag) for token in right] + [("$", "$")] * 2
    word, lemma, tag, kind, bare = head.lower, head.lemma.lower(), head.tag, _kind(head), not inside
    first, first_tag, last = (inside[0].lower, inside[0].tag, inside[-1].lower) if inside else ("", "", "")
    opener, lists = first or word, word_lists("reference")
    singled_out = any(t.lower in lists["singling_out"] or t.tag in ("JJS", "RBS") for t in inside)
    return [
        f"word {word}", f"lemma {lemma}", f"bare {word} {bare}", f"tag {tag}", f"kind {kind}",
        f"kind+ {kind} {first_tag}", f"ending {tag} {word[-3:]}",
        f"animacy {tag} {labels('animacy').get(lemma)}", f"name {tag} {labels('names').get(word)} {bare}",
        f"shape {tag} {head.text.isupper()} {min(len(word), 3)}", f"first {first}",
        f"first+tag {first} {tag}", f"first+word {first} {word}", f"last+word {last} {word}",
        f"inside {[token.tag for token in inside[:3]]} {tag}", f"length {min(len(inside), 5)}",
        f"singled {singled_out} {tag[:3]}",
        f"marks {any(not t.text[0].isalnum() and t.text != '-' for t in inside)}", f"l1 {l1}",
        f"l1+tag {l1} {tag}", f"l1+kind {l1} {kind} {bare}", f"l1+opener {l1} {opener}",
        f"l1+word {l1} {word} {bare}", f"l2 {l2} {l1}", f"l2+tag {l2} {l1} {tag}",
        f"l2+opener {l2} {l1} {opener}", f"lt1 {lt1} {tag}", f"lt2 {lt2} {lt1} {tag}",
        f"lt1+opener {lt1} {first_tag or tag}", f"r1 {r1} {tag}", f"r1+word {word} {r1}", f"r2 {r1} {r2}",
        f"rt1 {rt1} {tag}", f"rt2 {rt1} {rt2} {tag}", f"around {l1} {opener} {r1}", f"frame {l1} {tag} {r1}",
        *(f"modifier {token.lower}" for token in inside[:5]),
        *(f"list {name} {tag} {bare}" for name, listed in lists.items() if word in listed),
    ]  # fmt: skip


def _left_of(opening: int, tokens: list[Token]) -> list[Token]:
    """The two words before a phrase, nearest first, within its sentence."""
    found: list[Token] = []
    while len(found) < 2 and opening and not tokens[opening].is_sent_start:
        opening -= 1
        if tokens[opening].lower not in ARTICLES:
            found.append(tokens[opening])
    return found


def _in_clause(phrase: Phrase) -> list[str]:
    head, role = phrase.head, phrase.role
    word, tag, dep, kind = head.lower, head.tag, role.dep, _kind(head)
    governor = role.head.lemma.lower() if role.head is not role else ""
    above = role.head.head.lemma.lower() if dep == "pobj" else ""
    after = next((token.lower if token.dep == "prep" else token.dep for token in phrase.after), "")
    root = head
    while root.head is not root:
        root = root.head
    shares = role is not head and role.child("det", "poss") is not None
    return [
        f"dep {head.dep} {tag}", f"dep+kind {dep} {kind}", f"case {phrase.case} {dep} {tag}",
        f"governor {governor} {dep} {tag}", f"governor+word {governor} {word}",
        f"above {above} {governor} {tag}", f"verb {role.head.tag} {dep} {tag}",
        f"there {role.head.child('expl') is not None} {dep} {tag}", f"root {root.tag}",
        f"root+dep {root.tag[:2]} {root.lemma in ('be', 'have') and root.lemma} {dep}",
        f"after {after} {tag}", f"after+kind {after} {kind} {dep}",
        f"conj {role is not head} {shares} {head.child('conj') is not None} {tag}",
        f"idiom {f'{governor}_{word}' in word_lists('reference')['idioms']}",
    ]  # fmt: skip


def _in_discourse(phrase: Phrase, earlier: list[Phrase]) -> list[str]:
    head, tag = phrase.head, phrase.head.tag
    seen, alike, determiner = "new", "", ""
    if earlier:
        last = earlier[-1]
        seen = str(sum(head.i - last.head.i >= distance for distance in DISTANCES))
        alike = f"{_modifiers(last) == _modifiers(phrase)} {last.head.tag == tag}"
        determiner = next(
            (ARTICLES.get(t.lower, t.lower) for t in last.before if t.dep in ("det", "poss")), "-"
        )
    return [
        f"seen {seen} {tag}", f"seen+kind {seen} {_kind(head)} {not _modifiers(phrase)}",
        f"alike {seen} {alike} {tag}", f"times {min(len(earlier), 3)} {tag} {phrase.role.dep}",
        f"then {determiner} {tag} {seen == '3'}",
    ]  # fmt: skip


def _modifiers(phrase: Phrase) -> list[str]:
    return [token.lower for token in phrase.before if token.dep not in ("det", "poss")]


def _setting(number: int, targets: list[Phrase], parse: Parse) -> Iterator[str]:
    """What the passage is about. It carries over between learners with one task, and not from natives."""
    phrase, tokens = targets[number], parse.tokens
    head, tag = phrase.head, phrase.head.tag
    yield f"stage {8 * head.start // len(parse.text)} {tag}"
    yield f"broken {chr(10) in parse.text[phrase.first.start : head.start]}"
    for step in (-1, 1):
        if 0 <= number + step < len(targets):
            yield f"neighbour {step} {_form(targets[number + step])} {targets[number + step].head.tag} {tag}"
    start, end = phrase.first.i, head.i + 1
    while start and not tokens[start].is_sent_start and head.i - start < CLAUSE_REACH:
        start -= 1
    while end < len(tokens) and not tokens[end].is_sent_start and end - head.i < CLAUSE_REACH:
        end += 1
    yield f"room {min(phrase.first.i - start, 4)} {min(end - head.i, 6)} {tag}"
    if tag == "NN":  # where nearly all the doubt is
        near = targets[max(0, number - NOUNS_BEFORE) : number + NOUNS_AFTER + 1]
        yield from {f"near {other.head.lemma.lower()}" for other in near if other is not phrase}
        yield from {f"before {t.lower}" for t in tokens[start : phrase.first.i] if t.lower not in ARTICLES}
        yield from {f"beyond {t.lower}" for t in tokens[head.i + 1 : end]}
