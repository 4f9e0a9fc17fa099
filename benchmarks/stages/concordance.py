import re

from benchmarks.study import Study

QUERIES = {
    "first page": "",
    "filtered": "?animacy=human&form=DA",
    "searched and sorted": "?q=the+*s&in=near&sort=right",
    "sorted, page 40": "?sort=left&page=40",
    "nouns coded inconsistently": "nouns/?field=animacy",
}


def run(study: Study) -> None:
    study.settle()
    for name, who in (("a coder", study.coder), ("a lead", study.lead)):
        with study.request(f"Concordance for {name}: first visit"):
            who.get("concordance/")
        for what, query in QUERIES.items():
            study.page(f"Concordance for {name}: {what}", f"concordance/{query}", who)
    study.page("Concordance for a lead: by metadata", "concordance/?meta.age=20&proficiency=B2")
    study.page("Export a twelfth of the concordance", "concordance/lines.csv?animacy=human")
    lines = re.findall(r'name="line" value="(\w+)"', study.coder.get("concordance/").text)
    with study.request("Preview a change to a page of codes"):
        ticked = {"setting": "animacy=mental", "line": lines}
        preview = study.coder.send("POST", "concordance/preview/", data=ticked)
    with study.request("Make that change"):
        study.coder.submit(preview)
