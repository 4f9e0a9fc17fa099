"""What a rater's link leads to."""

from analysis.allotment import shuffled
from analysis.errors import Refusal
from annotator.models.access import hashed
from annotator.models.judgements import Rater


def find_rater(token: str) -> Rater:
    rater = Rater.objects.select_related("study").filter(token_hash=hashed(token)).first()
    if rater is None:
        raise Refusal("This link does not work. Ask whoever sent it for a new one.", code="spent_link")
    if not rater.study.is_open:
        raise Refusal("This study is closed. Thank you for taking part.", code="study_closed")
    return rater


def own_order(rater: Rater) -> dict[int, int]:
    """Position: item number. Raters' pages know positions alone, which an erased item does not shift."""
    study = rater.study
    numbers = shuffled(range(1, study.size + 1), (study.seed, rater.number), str)
    present = set(study.items.values_list("number", flat=True))
    return {position: number for position, number in enumerate(numbers, 1) if number in present}


def unanswered(rater: Rater, order: dict[int, int]) -> list[int]:
    answered = set(rater.answers.values_list("item__number", flat=True))
    return [position for position, number in order.items() if number not in answered]
