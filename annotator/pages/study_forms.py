"""The forms on which a lead sets up a judgement study."""

from typing import Any, cast

from django import forms
from django.db.models import Count

from annotator.actions.judgements import create_study
from annotator.models import Job, Run
from annotator.models.judgements import Study
from annotator.pages.assignment_forms import LARGEST_SEED
from annotator.queries.blindness import withheld_ids
from annotator.queries.seats import Seat
from annotator.queries.study_items import ARTICLE_CHOICES, draw_slots, draw_texts
from annotator.queries.workload import codable_essays

MOST_ITEMS = 400
MOST_L1S = 12


class StudyForm(forms.Form):
    seed = forms.IntegerField(
        initial=1, min_value=0, max_value=LARGEST_SEED, help_text="The same seed draws the same items."
    )
    instructions = forms.CharField(
        label="Your own words to the raters (optional)",
        max_length=5000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="For example who you are, what the answers are used for, and how to withdraw.",
    )

    def __init__(self, seat: Seat, *args: Any) -> None:
        super().__init__(*args)
        self.seat = seat
        for name in StudyForm.base_fields:
            self.fields[name] = self.fields.pop(name)

    def _study(self, **details: Any) -> Study:
        common = {name: self.cleaned_data[name] for name in ("title", "seed", "instructions")}
        return Study(project=self.seat.project, **common, **details)

    def create(self) -> Study:
        raise NotImplementedError


class L1StudyForm(StudyForm):
    title = forms.CharField(
        max_length=120, initial="Guess the writer’s first language", help_text="Raters see it."
    )
    l1s = forms.MultipleChoiceField(label="L1s to choose among", widget=forms.CheckboxSelectMultiple)
    per_l1 = forms.IntegerField(label="Texts for each L1", initial=12, min_value=1, max_value=MOST_ITEMS)
    most_words = forms.IntegerField(
        label="Words of each text, at most",
        initial=250,
        min_value=20,
        max_value=2000,
        help_text="A longer essay is cut at the end of a sentence.",
    )
    mode = forms.ChoiceField(
        label="How raters answer",
        choices=Study.Mode.choices[:2],
        initial=Study.Mode.ONE,
        widget=forms.RadioSelect,
    )
    asks_clues = forms.BooleanField(label="Let raters highlight their clues", initial=True, required=False)
    hide_names = forms.BooleanField(
        label="Cover names, nationalities and words in other scripts",
        initial=True,
        required=False,
        help_text="They give the L1 away, and may identify a writer. Read the items before you send links.",
    )

    def __init__(self, seat: Seat, *args: Any) -> None:
        super().__init__(seat, *args)
        essays = codable_essays(seat.project).exclude(writer__l1="")
        groups = essays.values_list("writer__l1").annotate(n=Count("writer", distinct=True))
        field = cast(forms.ChoiceField, self.fields["l1s"])
        field.choices = [
            (l1, f"{l1} ({n:,} writer{'s' * (n != 1)})") for l1, n in groups.order_by("-n", "writer__l1")
        ]

    def clean_l1s(self) -> list[str]:
        l1s = sorted(set(self.cleaned_data["l1s"]))
        if not 2 <= len(l1s) <= MOST_L1S:
            raise forms.ValidationError(f"Tick 2 to {MOST_L1S} L1s.")
        return l1s

    def clean(self) -> None:
        if len(self.cleaned_data.get("l1s", ())) * self.cleaned_data.get("per_l1", 0) > MOST_ITEMS:
            self.add_error("per_l1", f"A study holds up to {MOST_ITEMS} texts in all.")

    def create(self) -> Study:
        chosen = self.cleaned_data
        l1s, per_l1, seed, words, hide = (
            chosen[k] for k in ("l1s", "per_l1", "seed", "most_words", "hide_names")
        )
        items = draw_texts(self.seat.project, l1s, per_l1, seed, most_words=words, hide_names=hide)
        method = (
            f"For each L1 ({', '.join(l1s)}), {per_l1} texts by different writers were drawn with "
            f"seed {seed}, in proportion to that L1’s levels, and cut to at most {words} words. "
            f"Names were {'covered' if hide else 'left in'}. Each rater had their own order."
        )
        study = self._study(
            kind=Study.Kind.L1,
            mode=chosen["mode"],
            asks_clues=chosen["asks_clues"],
            choices=l1s,
            method=method,
        )
        return create_study(study, items)


class RunField(forms.ModelChoiceField):
    def label_from_instance(self, run: Any) -> str:
        trial = ", a trial" if run.dataset.with_suggestions else ""
        return f"Run {run.pk} on dataset {run.dataset.number} ({run.job.created_at:%d %b %Y}{trial})"


class ArticleStudyForm(StudyForm):
    title = forms.CharField(max_length=120, initial="Which article fits?", help_text="Raters see it.")
    count = forms.IntegerField(label="Slots", initial=60, min_value=1, max_value=MOST_ITEMS)
    run = RunField(
        Run.objects.none(),
        label="Compare with R1 of",
        required=False,
        empty_label="No run: compare with the learners only",
    )
    half_departing = forms.BooleanField(
        label="Take half of the slots from those where the learner and R1 differ",
        initial=True,
        required=False,
        help_text="Only those test MuPDAR’s premise. Untick it to estimate how often learners are right.",
    )

    def __init__(self, seat: Seat, *args: Any) -> None:
        super().__init__(seat, *args)
        runs = Run.objects.filter(dataset__project=seat.project, job__status=Job.Status.DONE)
        field = cast(RunField, self.fields["run"])
        field.queryset = runs.select_related("dataset", "job").defer("dataset__compressed")
        field.initial = runs.values_list("pk", flat=True).first()

    def create(self) -> Study:
        count, seed, run = (self.cleaned_data[name] for name in ("count", "seed", "run"))
        half = bool(run and self.cleaned_data["half_departing"])
        withheld = withheld_ids(self.seat) if run else set()
        items = draw_slots(self.seat.project, count, seed, run=run, half_departing=half, withheld=withheld)
        method = (
            f"{count} slots were drawn from {len({item.essay_id for item in items})} learner essays with "
            f"seed {seed}, as evenly as possible over L1s. Raters saw the text before a slot and the rest "
            "of its sentence, each in their own order."
        )
        caveats = []
        if run:
            method += f" R1 is that of run {run.pk}, on dataset {run.dataset.number}."
        if half:
            caveats.append(
                "Slots where the learner and R1 differ were favoured, so overall rates are not the corpus’s."
            )
        if run and run.dataset.with_suggestions:
            caveats.append("R1 comes from a trial run on suggestions. Do not publish these figures.")
        study = self._study(
            kind=Study.Kind.ARTICLE,
            mode=Study.Mode.SEVERAL,
            choices=list(ARTICLE_CHOICES.values()),
            method=method,
            caveat=" ".join(caveats),
        )
        return create_study(study, items)


class RatersForm(forms.Form):
    labels = forms.CharField(
        label="A name or code for each rater, one a line",
        max_length=25_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="These appear in the report and the exports. Raters do not see them.",
    )

    def clean_labels(self) -> list[str]:
        labels = [line.strip() for line in self.cleaned_data["labels"].splitlines() if line.strip()]
        if max(map(len, labels), default=0) > 100:
            raise forms.ValidationError("A name has up to 100 characters. Put each on a line of its own.")
        return labels


class FollowUpForm(forms.Form):
    count = forms.IntegerField(label="The hardest texts", min_value=1, max_value=MOST_ITEMS)
