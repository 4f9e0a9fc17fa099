"""What a project offers a MuPDAR run to choose from."""

import re
from functools import cached_property

from annotator.models import Project
from annotator.scheme import Scheme
from annotator.scheme.roles import design_for

_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


class RunChoices:
    def __init__(self, project: Project, scheme: Scheme) -> None:
        self.project, self.scheme, self.design = project, scheme, design_for(scheme)
        self.predictors = {name: self.design.label(name) for name in self.design.predictors}

    @cached_property
    def l1s(self) -> list[str]:
        writers = self.project.writers.exclude(l1="").filter(essays__project=self.project)
        return sorted(writers.values_list("l1", flat=True).order_by().distinct())

    @cached_property
    def learner_l1s(self) -> list[str]:
        learners = self.project.writers.filter(is_reference=False).values_list("l1", flat=True)
        return sorted(set(learners.order_by().distinct()).intersection(self.l1s))

    @cached_property
    def levels(self) -> dict[str, list[str]]:
        """Per column, the levels that can be its reference."""
        analysed = [self.design.outcome, *self.predictors]
        fields = [field for field in self.scheme.fields if field.name in analysed]
        essays = self.project.essays.filter(writer__is_reference=False).exclude(proficiency="")
        return {
            **{field.name: list(dict.fromkeys(field.coarse_names.values())) for field in fields},
            "l1": self.l1s,
            "proficiency": sorted(essays.values_list("proficiency", flat=True).order_by().distinct()),
        }

    @cached_property
    def courses(self) -> list[str]:
        """Proficiency, and the essays' metadata that are mostly numbers."""
        values: dict[str, set[str]] = {}
        learners = self.project.essays.filter(writer__is_reference=False).order_by()
        for metadata in learners.values_list("metadata", flat=True).iterator():
            for key, value in metadata.items():
                values.setdefault(key, set()).add(str(value).strip())
        numbers = {key: sum(bool(_NUMBER.fullmatch(v)) for v in seen) for key, seen in values.items()}
        return ["proficiency", *sorted(k for k, n in numbers.items() if n > 1 and 2 * n >= len(values[k]))]
