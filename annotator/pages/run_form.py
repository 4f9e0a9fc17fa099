"""The form that starts a run, on the project's pages and in the admin."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest

from analysis.errors import Refusal
from analysis.mupdar import EXTRAS, PRESETS, Design, Options
from annotator.actions.datasets import freeze_dataset
from annotator.actions.runs import checked_design, start_run
from annotator.models import Dataset, Project, Run
from annotator.queries.run_choices import RunChoices

LEVEL = "level-"


def _pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


class RunForm(forms.Form):
    """For a frozen `dataset`, or else for today's codes. A post without options asks for the defaults."""

    with_suggestions = forms.BooleanField(
        label="Trial run: let suggestions stand in for missing codes",
        help_text="For a first look before coding is done. The dataset and its report will say so.",
    )
    preset = forms.ChoiceField(
        choices=PRESETS,
        widget=forms.RadioSelect,
        help_text="The thesis has no penalty in R1, folds of noun phrases, type III tests and equal-weight "
        "means, and proposes R2 on the expected form.",
    )
    predictors = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    groups = forms.MultipleChoiceField(label="Learner groups", widget=forms.CheckboxSelectMultiple)
    reference = forms.ChoiceField(label="Reference group", help_text="The writers whose choices R1 learns.")
    extras = forms.MultipleChoiceField(choices=EXTRAS, widget=forms.CheckboxSelectMultiple)
    course = forms.ChoiceField(label="Follow sensitivity (d′) and bias (C) over")
    seed = forms.IntegerField(label="Seed for the forests", min_value=0, max_value=10**9)

    def __init__(
        self, request: HttpRequest, project: Project, dataset: Dataset | None = None, like: Run | None = None
    ) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.project, self.dataset = project, dataset
        self.offered = offered = RunChoices(project, dataset.scheme if dataset else project.scheme)
        if dataset:
            del self.fields["with_suggestions"]
        coded = [pair for pair in offered.predictors.items() if not dataset or pair[0] in dataset.fields]
        choices = {
            "predictors": coded,
            "groups": _pairs(offered.learner_l1s),
            "reference": [("", "The writers marked as natives"), *_pairs(offered.l1s)],
            "course": [("", "Nothing"), *((name, offered.design.label(name)) for name in offered.courses)],
        }
        for column, levels in offered.levels.items():
            self.fields[LEVEL + column] = forms.ChoiceField(label=offered.design.label(column))
            first = [] if column in offered.design.levels else [("", "First in the alphabet")]
            choices[LEVEL + column] = first + _pairs(levels)
        for name, field in self.fields.items():
            field.required = False
            if isinstance(field, forms.ChoiceField) and name in choices:
                field.choices = choices[name]
        self.initial = self._initial(Design.from_data(like.design) if like else offered.design)

    def _initial(self, design: Design) -> dict[str, Any]:
        return {
            "preset": design.preset,
            "predictors": design.predictors,
            "groups": design.groups or self.offered.learner_l1s,
            "reference": "" if design.reference_flag else design.reference,
            "extras": design.extras,
            "course": design.course,
            "seed": design.seed,
            **{LEVEL + column: levels[0] for column, levels in design.levels.items() if levels},
        }

    @property
    def level_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(LEVEL)]

    def clean(self) -> None:
        if "preset" in self.data:
            for name, offered in (("predictors", True), ("groups", self.offered.learner_l1s)):
                if offered and self.cleaned_data.get(name) == []:
                    self.add_error(name, "Tick at least one.")

    def options(self) -> Options:
        given = self.cleaned_data
        levels = {column: given[LEVEL + column] for column in self.offered.levels}
        return Options(
            preset=given["preset"] or "default",
            predictors=given["predictors"],
            groups=() if given["groups"] == self.offered.learner_l1s else given["groups"],
            reference=given["reference"] or None,
            reference_levels={column: level for column, level in levels.items() if level},
            extras=given["extras"],
            course=given["course"] or None,
            seed=given["seed"] or 0,
        )

    def start(self, by: User) -> Run | None:
        """Start the run that was posted. If there is none, or it is refused, the form says why."""
        if not self.is_valid():
            return None
        try:
            checked_design(self.project, self.offered.scheme, options := self.options())
            trial = self.cleaned_data.get("with_suggestions", False)
            dataset = self.dataset or freeze_dataset(self.project, by=by, with_suggestions=trial)
            return start_run(dataset, by=by, options=options)
        except Refusal as refusal:
            self.add_error(None, refusal.message)
            return None
