"""What a rater fills in. Choices go by their place, which is the same for every item."""

from typing import Any

from django import forms

from annotator.language.stimuli import pieces
from annotator.models.judgements import Answer, Item, Rater, Study

NONE_FITS = -1


class LanguagesForm(forms.Form):
    def __init__(self, rater: Rater, *args: Any) -> None:
        super().__init__(*args)
        self.languages = rater.study.languages
        for place, language in enumerate(self.languages):
            self.fields[f"language{place}"] = forms.ChoiceField(
                label=f"How well do you know {language}?",
                choices=Rater.Knowledge.choices,
                widget=forms.RadioSelect,
                initial=rater.knowledge.get(language),
            )
        self.fields["others"] = forms.CharField(
            label="Other languages that you know",
            help_text="Say which are native to you.",
            max_length=300,
            required=False,
            initial=rater.other_languages,
        )

    @property
    def knowledge(self) -> dict[str, str]:
        return {name: self.cleaned_data[f"language{place}"] for place, name in enumerate(self.languages)}


class AnswerForm(forms.Form):
    """Each way of answering ends as one weight per choice."""

    clues = forms.RegexField(
        r"^[0-9]{1,6}(,[0-9]{1,6})*$", max_length=50_000, required=False, widget=forms.HiddenInput
    )
    comment = forms.CharField(
        label="Comment (optional)", max_length=1000, required=False, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, item: Item, earlier: Answer | None, *args: Any) -> None:
        super().__init__(*args)
        self.study = item.study
        self.pieces = pieces(item.text) if self.study.asks_clues else []
        self._add_choices(list(enumerate(self.study.choices)), earlier.weights if earlier else None)
        self.fields["comment"] = self.fields.pop("comment")
        if earlier:
            self.initial = {"clues": ",".join(map(str, earlier.clues)), "comment": earlier.comment}

    def _add_choices(self, choices: list[tuple[int, str]], earlier: list[int] | None) -> None:
        picked = [place for place, weight in enumerate(earlier or ()) if weight]
        if self.study.mode == Study.Mode.ONE:
            self.fields["choice"] = forms.TypedChoiceField(
                label="What is the writer’s first language?",
                choices=choices,
                coerce=int,
                widget=forms.RadioSelect,
                initial=picked[0] if picked else None,
                error_messages={"required": "Choose one."},
            )
        elif self.study.mode == Study.Mode.SEVERAL:
            self.fields["choice"] = forms.TypedMultipleChoiceField(
                label="What fits the gap? Mark all that do.",
                choices=[*choices, (NONE_FITS, "none of these")],
                coerce=int,
                widget=forms.CheckboxSelectMultiple,
                initial=picked or ([NONE_FITS] if earlier else []),
                error_messages={"required": "Mark at least one."},
            )
        else:
            for place, name in choices:
                self.fields[f"share{place}"] = forms.IntegerField(
                    label=name,
                    min_value=0,
                    max_value=100,
                    required=False,
                    initial=earlier[place] if earlier else None,
                    widget=forms.NumberInput({"inputmode": "numeric", "placeholder": "0", "data-share": ""}),
                )

    def clean_clues(self) -> list[int]:
        places = sorted({int(place) for place in self.cleaned_data["clues"].split(",") if place})
        if places and places[-1] >= len(self.pieces):
            raise forms.ValidationError("The highlights do not belong to this text. Reload the page.")
        return places

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        places = range(len(self.study.choices))
        if self.study.mode == Study.Mode.SHARE:
            weights = [given[f"share{place}"] or 0 for place in places]
            if sum(weights) != 100:
                raise forms.ValidationError(f"Your shares add up to {sum(weights)}%. Make them 100%.")
        else:
            picked = {given["choice"]} if self.study.mode == Study.Mode.ONE else set(given["choice"])
            if NONE_FITS in picked and len(picked) > 1:
                raise forms.ValidationError("“None of these” cannot go with another answer.")
            weights = [int(place in picked) for place in places]
        return {"weights": weights, "clues": given["clues"], "comment": given["comment"]}
