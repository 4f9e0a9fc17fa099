from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotator.readers import limits
from annotator.readers.choices import Choices
from annotator.readers.columns import ESSAY_COLUMNS, OTHER, coded_columns
from annotator.scheme import Scheme

FACET_LABELS = {"l1": "First language", "proficiency": "Level", "topic": "Topic"}
MOST = 10**9


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        files = [clean_one(file, initial) for file in data or [None]]
        if sum(file.size for file in files) > limits.FILE_BYTES:
            raise forms.ValidationError(
                f"The limit is {limits.FILE_BYTES // limits.MEGABYTE:,} MB at a time."
            )
        return files


class UploadForm(forms.Form):
    uploads = FilesField(
        label="Files",
        allow_empty_file=True,
        help_text="Choose one or several. For a whole folder, or over a hundred files, make a zip first.",
    )


class ChoicesForm(forms.Form):
    """Its columns and filters are those that the preview found."""

    source = forms.CharField(
        label="Corpus name",
        required=False,
        max_length=100,
        help_text="Files under one name share their writers and ids. Give each corpus its own.",
    )
    coder = forms.CharField(
        label="Coded by",
        required=False,
        max_length=100,
        help_text="A member’s user name, or any name. Leave it empty for an edited export.",
    )
    min_words = forms.IntegerField(label="At least (words)", required=False, min_value=1, max_value=MOST)
    max_words = forms.IntegerField(label="At most (words)", required=False, min_value=1, max_value=MOST)
    english_only = forms.BooleanField(label="Leave out essays that do not look like English", required=False)
    sample = forms.IntegerField(label="Noun phrases per L1", required=False, min_value=1, max_value=MOST)
    cap = forms.IntegerField(label="At most per essay", required=False, min_value=1, max_value=MOST)
    seed = forms.IntegerField(label="Seed", required=False, min_value=0, max_value=MOST)

    def __init__(self, data: Any, preview: Mapping[str, Any], previewed: Choices, scheme: Scheme) -> None:
        self._preview, self._previewed = preview, previewed
        self._suggested_source = preview["sources"][0] if len(preview["sources"]) == 1 else ""
        super().__init__(
            data, initial=previewed.to_data() | {"source": previewed.source or self._suggested_source}
        )
        self._columns: dict[str, tuple[str, str]] = {}  # form field: header, and what it was taken for
        self.tables = [
            (table["name"], self._add_columns(table["columns"], scheme)) for table in preview["tables"]
        ]
        self._facets = {f"keep_{number}": name for number, (name, _) in enumerate(preview["facets"])}
        self.facets = [
            self._add_facet(key, *facet) for key, facet in zip(self._facets, preview["facets"], strict=True)
        ]

    def _add_columns(self, columns: list[list[str]], scheme: Scheme) -> list[forms.BoundField]:
        added = []
        for written, role in columns:
            roles = dict.fromkeys(
                [*(coded_columns(scheme) if self._preview["has_codes"] else ESSAY_COLUMNS), role]
            )
            options = [(OTHER, "(metadata)"), *((name, name) for name in roles if name != OTHER)]
            key = f"column_{len(self._columns)}"
            self._columns[key] = (written, role)
            self.fields[key] = forms.ChoiceField(label=written, choices=options, initial=role, required=False)
            added.append(self[key])
        return added

    def _add_facet(self, key: str, name: str, counts: list[list[Any]]) -> forms.BoundField:
        self.fields[key] = forms.MultipleChoiceField(
            label=FACET_LABELS.get(name, name),
            # Positions, because a browser changes the line ends in a value.
            choices=[
                (n, f"{value[:80] or 'not given'} ({count:,})") for n, (value, count) in enumerate(counts)
            ],
            initial=[n for n, (value, _) in enumerate(counts) if value in self._previewed.keep.get(name, ())],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        return self[key]

    def choices(self) -> Choices:
        data, values = self.cleaned_data, dict(self._preview["facets"])
        changed = {
            written: data[key]
            for key, (written, role) in self._columns.items()
            if data[key] not in ("", role)
        }
        # A role goes to the column that was given it last.
        earlier = {
            written: role
            for written, role in self._previewed.columns.items()
            if role == OTHER or role not in changed.values()
        }
        is_suggested = not self._previewed.source and data["source"] == self._suggested_source
        return Choices(
            **{
                name: data[name]
                for name in ("coder", "min_words", "max_words", "english_only", "sample", "cap")
            },
            source="" if is_suggested else data["source"],
            columns=earlier | changed,
            keep={
                name: [values[name][int(n)][0] for n in data[key]]
                for key, name in self._facets.items()
                if data[key]
            },
            seed=Choices.seed if data["seed"] is None else data["seed"],
        )
