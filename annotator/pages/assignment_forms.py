"""One form for each way of changing who codes what."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms

from annotator.queries.plans import Plan, Size
from annotator.queries.progress import Person

LARGEST_SEED = 2**31 - 1


def _several(label: str) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        label=label,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one person."},
    )


class PlanForm(forms.Form):
    title: str
    advice: str

    def __init__(self, sent: Any = None, *, people: Sequence[Person]) -> None:
        super().__init__(sent, auto_id=f"{type(self).__name__}-%s")
        team = [(person.pk, person.name) for person in people if not person.standing]
        holders = [(person.pk, person.name) for person in people if person.study.left]
        for name, choices in (("coders", team), ("coder", team), ("giver", holders)):
            if isinstance(field := self.fields.get(name), forms.ChoiceField):
                field.choices = choices

    def work_out(self, plan: Plan) -> None:
        raise NotImplementedError


class DrawForm(PlanForm):
    amount = forms.DecimalField(label="Size", initial=20, min_value=Decimal("0.01"), max_digits=9)
    unit = forms.ChoiceField(
        label="Counted in", choices=[("percent", "% of the essays"), ("essays", "essays")]
    )
    seed = forms.IntegerField(initial=1, min_value=0, max_value=LARGEST_SEED)

    def clean(self) -> None:
        amount, unit = self.cleaned_data.get("amount", 0), self.cleaned_data.get("unit")
        if unit == "percent" and amount > 100:
            self.add_error("amount", "A share is at most 100%.")
        if unit == "essays" and amount % 1:
            self.add_error("amount", "Give a whole number of essays.")

    @property
    def size(self) -> Size:
        return Size(self.cleaned_data["amount"], self.cleaned_data["unit"] == "percent")


class SampleForm(DrawForm):
    title = "Draw the reliability sample"
    advice = (
        "Two or more people code these essays, blind to each other. The draw follows the corpus’s mix of L1s "
        "and levels. Drawing again tops the sample up to the size that you give."
    )
    coders = _several("Coded by")
    each = forms.IntegerField(label="Coders per essay", required=False, min_value=2, max_value=100)
    each.widget.attrs["placeholder"] = "all"
    field_order = ["coders"]

    def work_out(self, plan: Plan) -> None:
        chosen = self.cleaned_data
        plan.draw_sample(chosen["coders"], self.size, chosen["seed"], each=chosen["each"])


class DealForm(PlanForm):
    title = "Share out the essays"
    advice = "Each essay that nobody has goes to one person, so that all have about as many NPs left to code."
    coders = _several("Among")
    afresh = forms.BooleanField(label="Also share out again the essays that nobody has begun", required=False)

    def work_out(self, plan: Plan) -> None:
        plan.deal(self.cleaned_data["coders"], afresh=self.cleaned_data["afresh"])


class ReassignForm(PlanForm):
    title = "Pass on someone’s work"
    advice = "Their codes stay. Whoever takes over a begun essay codes all of it."
    giver = forms.TypedChoiceField(label="From", coerce=int)
    most = forms.IntegerField(label="Essays", required=False, min_value=1, max_value=10**6)
    most.widget.attrs["placeholder"] = "all"
    coders = _several("To")
    begun = forms.BooleanField(label="Also pass on the essays that they have begun", required=False)

    def work_out(self, plan: Plan) -> None:
        chosen = self.cleaned_data
        plan.reassign(chosen["giver"], chosen["coders"], begun=chosen["begun"], most=chosen["most"])


class RecodeForm(DrawForm):
    title = "Recode a sample"
    advice = (
        "One person codes some of their finished essays again without seeing their first answers. "
        "That gives intra-rater agreement, and changes no final code. Wait a few weeks first."
    )
    coder = forms.TypedChoiceField(label="Person", coerce=int)
    field_order = ["coder"]

    def work_out(self, plan: Plan) -> None:
        plan.draw_recoding(self.cleaned_data["coder"], self.size, self.cleaned_data["seed"])


class EndRecodingForm(PlanForm):
    title = "End the recoding"
    advice = "Both passes are kept, and people can edit their first pass again."

    def work_out(self, plan: Plan) -> None:
        plan.end_recoding()


class ClearForm(PlanForm):
    title = "Clear all assignments"
    advice = (
        "Every member may then code every essay. All codes stay, and so do sample essays that were begun."
    )

    def work_out(self, plan: Plan) -> None:
        plan.clear()


class EssayKeys(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return True  # the plan knows only the project's own essays


class ByHandForm(PlanForm):
    title = "Change single essays"
    advice = "Codes stay when an essay is taken from someone."
    essays = EssayKeys(
        coerce=int, widget=forms.MultipleHiddenInput, error_messages={"required": "Tick at least one essay."}
    )
    change = forms.ChoiceField(label="Ticked essays", choices=[("give", "Give to"), ("take", "Take from")])
    coder = forms.TypedChoiceField(label="Person", coerce=int)

    def work_out(self, plan: Plan) -> None:
        change = plan.give if self.cleaned_data["change"] == "give" else plan.take
        change(set(self.cleaned_data["essays"]), self.cleaned_data["coder"])


FORMS: dict[str, type[PlanForm]] = {
    "sample": SampleForm,
    "deal": DealForm,
    "reassign": ReassignForm,
    "recode": RecodeForm,
    "end-recoding": EndRecodingForm,
    "clear": ClearForm,
    "by-hand": ByHandForm,
}
