from benchmarks.study import Study

PAGES = {
    "List of projects": "/",
    "A project’s home page": "",
    "The team’s progress": "team/",
    "Open flags": "team/flags/",
    "Practice": "team/practice/",
    "Assignments": "team/assignments/",
}


def run(study: Study) -> None:
    for what, address in PAGES.items():
        study.page(what, address)
    study.page("A coder’s home page", "", study.coder)
    coders = study.site.ask("list(Membership.objects.filter(role=Role.CODER).values_list('user', flat=True))")
    choices = {"coders": coders, "amount": 10, "unit": "percent", "seed": 1}
    with study.request("Draw a reliability sample, with its preview"):
        preview = study.lead.send("POST", "team/assignments/change/sample/", data=choices)
        study.lead.submit(preview, "fingerprint")
