import random
import re
from functools import partial

import requests

from benchmarks.study import Study, Visitor

RATERS = 5
TEXTS_PER_L1 = 6
SLOTS = 24


def run(study: Study) -> None:
    texts = {"l1s": study.corpus.l1s, "per_l1": TEXTS_PER_L1}
    _study(study, "l1", "Guess the L1", texts, items=TEXTS_PER_L1 * len(study.corpus.l1s))
    _study(study, "article", "Fill the article", {"count": SLOTS}, items=SLOTS)


def _study(study: Study, kind: str, name: str, choices: dict[str, object], items: int) -> None:
    form, chance = study.lead.get(f"studies/new/{kind}/"), random.Random(1)
    with study.request(f"{name}: draw the items"):
        page = study.lead.submit(form, **choices)
    invited = study.lead.send("POST", page.url, data={"labels": "\n".join(map(str, range(RATERS)))})
    for link in sorted(set(re.findall(r"http://[\d.:]+/judge/[\w-]+/", invited.text))):
        rater = Visitor(requests.Session(), link)
        welcome = rater.get("")
        rater.submit(welcome, **dict.fromkeys(re.findall(r'name="(language\d+)"', welcome.text), "native"))
        for position in range(1, items + 1):
            rater.submit(item := rater.get(f"{position}/"), choice=chance.randrange(3))
    study.repeat(f"{name}: a rater saves", partial(rater.submit, item, choice=0))
    study.page(f"{name}: the report", f"{page.url}report/")
