"""One form per kind of change. Each turns its input into an `Edit`."""

from typing import Any

from django import forms

from annotator.scheme import Field, Level, Scheme, edits
from annotator.scheme.edits import Edit, NewLevel
from annotator.scheme.naming import LONGEST_NAME


def _name(label: str, help_text: str = "", *, required: bool = True) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_NAME, help_text=help_text, required=required)


def _prose(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(label=label, max_length=500, required=False, help_text=help_text, widget=widget)


class LevelLines(forms.CharField):
    def __init__(self, label: str) -> None:
        help_text = (
            "One on each line. A definition may follow a colon, as in “formal: written for a teacher”."
        )
        super().__init__(
            label=label, max_length=20_000, help_text=help_text, widget=forms.Textarea({"rows": 5})
        )

    def clean(self, value: Any) -> list[NewLevel]:
        lines = [line.partition(":") for line in super().clean(value).splitlines() if line.strip()]
        return [NewLevel(name.strip(), gloss.strip()) for name, _, gloss in lines]


class EditForm(forms.Form):
    title: str
    field: Field
    level: Level

    def __init__(self, data: Any, scheme: Scheme, **subject: Field | Level) -> None:
        super().__init__(data)
        self.scheme = scheme
        vars(self).update(subject)
        self.prepare()

    def prepare(self) -> None:
        """Set the choices and starting values that depend on the field or level."""

    def edit(self) -> Edit:
        raise NotImplementedError


class FieldWording(EditForm):
    name = _name("Column name", "As exports and R will show it.")
    label = _name("Label", "As coders will see it.", required=False)
    gloss = _prose("Definition")


class AddField(FieldWording):
    title = "Add a field"
    levels = LevelLines("Levels, the reference level first")

    def edit(self) -> Edit:
        return edits.add_field(self.scheme, **self.cleaned_data)


class DescribeField(FieldWording):
    title = "Edit a field"

    def prepare(self) -> None:
        self.initial = vars(self.field)
        self.fields["reference"] = forms.ChoiceField(
            label="Reference level",
            choices=self.field.level_names,
            help_text="Models compare the other levels with this one.",
        )

    def edit(self) -> Edit:
        return edits.describe_field(self.scheme, self.field, **self.cleaned_data)


class UseFineLevels(EditForm):
    title = "Code the fine levels"

    def edit(self) -> Edit:
        return edits.use_fine_levels(self.scheme, self.field)


class AddLevel(EditForm):
    title = "Add a level"
    name = _name("Name")
    gloss = _prose("Definition")
    example = _prose("Example", "Put the noun phrase between *asterisks*.")
    group = _name("Group", "Levels of one group are coded apart, and analysed as one.", required=False)

    def edit(self) -> Edit:
        return edits.add_level(self.scheme, self.field, NewLevel(**self.cleaned_data))


class DescribeLevel(AddLevel):
    title = "Edit a level"

    def prepare(self) -> None:
        self.initial = vars(self.level)

    def edit(self) -> Edit:
        return edits.describe_level(self.scheme, self.field, self.level, NewLevel(**self.cleaned_data))


class MergeLevel(EditForm):
    title = "Merge a level into another"

    def prepare(self) -> None:
        self.others = {level.id: level for level in self.field.levels if level != self.level}
        self.fields["into"] = forms.ChoiceField(
            label="Merge into",
            choices={level.id: level.name for level in self.others.values()},
            help_text="To keep the distinction in the codes, give both levels the same group instead.",
        )

    def edit(self) -> Edit:
        return edits.merge_level(
            self.scheme, self.field, self.level, into=self.others[self.cleaned_data["into"]]
        )


class SplitLevel(EditForm):
    title = "Split a level"
    levels = LevelLines("New levels")
    grouped = forms.BooleanField(label="Go on analysing them as one, under the present name", required=False)

    def edit(self) -> Edit:
        group = (self.level.group or self.level.name) if self.cleaned_data["grouped"] else ""
        parts = [level._replace(group=group) for level in self.cleaned_data["levels"]]
        return edits.split_level(self.scheme, self.field, self.level, into=parts)
