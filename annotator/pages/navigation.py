from dataclasses import dataclass

from django.urls import reverse

from annotator.models import Role
from annotator.queries.seats import Seat

# Label, URL name, least role, and the template folders whose pages belong to the tab.
TABS = (
    ("Overview", "project", Role.LEAD, ("projects", "jobs")),
    ("Essays", "essays", Role.LEAD, ("essays", "importing")),
    ("Code", "coding-list", Role.CODER, ("coding",)),
    ("Concordance", "concordance", Role.CODER, ("concordance",)),
    ("Team", "team", Role.LEAD, ("team",)),
    ("Adjudicate", "adjudication", Role.ADJUDICATOR, ("adjudication",)),
    ("Agreement", "agreement", Role.LEAD, ("agreement",)),
    ("Analysis", "analysis", Role.LEAD, ("runs", "datasets")),
    ("Tools", "tools", Role.LEAD, ("tools",)),
    ("Guidelines", "guidelines", Role.CODER, ("guidelines", "scheme")),
    ("Settings", "settings", Role.LEAD, ("settings",)),
)


@dataclass(frozen=True)
class Tab:
    label: str
    url: str
    is_current: bool


def tabs_for(seat: Seat, template: str) -> list[Tab]:
    folder = template.partition("/")[0]
    return [
        Tab(label, reverse(name, args=[seat.project.slug]), folder in folders)
        for label, name, least, folders in TABS
        if seat.role >= least
    ]
