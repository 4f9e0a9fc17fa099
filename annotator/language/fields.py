"""The ten fields that the parse fills."""

from annotator.language.phrases import Phrase, first_conjunct
from annotator.language.words import ARTICLES

_CASES = {"nsubj": "nom", "nsubjpass": "nom", "dobj": "acc_v", "dative": "acc_v", "pobj": "acc_p"}


def case_of(phrase: Phrase) -> str:
    noun = first_conjunct(phrase.head)
    if noun.dep == "attr" and noun.head.child("expl"):
        return "nom"
    return _CASES.get(noun.dep, "neither")


def parse_fields(phrase: Phrase) -> dict[str, str]:
    head = phrase.head
    after = [child for child in head.children if child.i > head.i]
    clauses = [child for child in after if child.dep in ("relcl", "acl")]
    infinitives = [c for c in clauses if any(word.tag == "TO" for word in c.children)]
    flags = {
        "premod_a": any(word.dep == "amod" for word in phrase.before),
        "premod_n": any(word.dep == "compound" for word in phrase.before),
        "postmod_p": any(word.dep == "prep" for word in after),
        "postmod_rc": any(c.dep == "relcl" and c not in infinitives for c in clauses),
        "postmod_ic": bool(infinitives),
        "postmod_cc": any(c.dep == "acl" and c.child("mark") and c not in infinitives for c in clauses),
    }
    return {
        "form": ARTICLES[phrase.article.lower] if phrase.article else "ZA",
        "number": "plural" if head.tag in ("NNS", "NNPS") else "singular",
        "noun_type": "proper" if head.tag in ("NNP", "NNPS") else "common",
        "case": case_of(phrase),
        **{field: "yes" if found else "no" for field, found in flags.items()},
    }
