"""Corrects kinds of attachment that the model gets wrong, where word order settles the matter."""

from annotator.language.parse import Parse
from annotator.language.reattaching.determiners import attach_determiners
from annotator.language.reattaching.heads import correct_head
from annotator.language.reattaching.postmodifiers import correct_postmodifiers

__all__ = ["reattach"]


def reattach(parse: Parse) -> None:
    for sentence in parse.sentences():
        for i, token in enumerate(sentence):
            if token.tag[:2] == "NN":
                following = sentence[i + 1 : i + 3]
                correct_head(token, sentence[max(0, i - 6) : i], following)
                correct_postmodifiers(token, following)
        attach_determiners(sentence)
