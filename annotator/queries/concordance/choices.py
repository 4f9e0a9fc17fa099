"""What a project's essays can be filtered by."""

from annotator.models import Project
from annotator.queries.concordance.query import ESSAY_COLUMNS
from annotator.queries.concordance.selection import natural_order

LISTED = ("l1", "proficiency", "topic", "source")


def listed_values(project: Project) -> dict[str, list[str]]:
    combinations = list(project.essays.values_list(*(ESSAY_COLUMNS[name][1] for name in LISTED)).distinct())
    return {
        name: sorted({values[place] for values in combinations} - {""}, key=natural_order)
        for place, name in enumerate(LISTED)
    }
