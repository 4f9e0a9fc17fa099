from annotator.models.judgements import Study

STUDIES = "/projects/study/studies/"


def draw(lead, kind, **choices):
    l1 = {"l1s": ["Japanese", "Chinese"], "per_l1": 2, "most_words": 99, "mode": "one", "hide_names": "on"}
    defaults = {"title": "A study", "seed": 1, **(l1 if kind == "l1" else {"count": 4})}
    return lead.post(f"{STUDIES}new/{kind}/", defaults | choices)


def new_study(lead, kind, **choices):
    drawn = draw(lead, kind, **choices)
    assert drawn.status_code == 302, drawn.context["form"].errors
    return Study.objects.latest("pk")


def links_for(lead, study, *labels):
    made = lead.post(study.get_absolute_url(), {"labels": "\r\n".join(labels)}).context["links"]
    return [link.removeprefix("http://testserver") for _, link in made]
