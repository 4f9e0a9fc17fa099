"""What a person chooses for one run. The run form, the commands and `mupdar()` all end here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from analysis.mupdar.design import EXTRAS, PRESETS, Design
from analysis.mupdar.wording import listed


@dataclass(frozen=True)
class Options:
    """Whatever is left empty stays as the design has it."""

    preset: str = "default"
    predictors: Sequence[str] = ()
    groups: Sequence[str] = ()
    reference: str | None = None
    reference_levels: Mapping[str, str] = field(default_factory=dict)
    extras: Sequence[str] = ()
    course: str | None = None
    seed: int = 0

    def applied_to(self, design: Design) -> Design:
        predictors = tuple(self.predictors) or design.predictors
        levels = {
            column: tuple(dict.fromkeys([level, *design.levels.get(column, ())]))
            for column, level in self.reference_levels.items()
        }
        proposed = ["expected-form"] if self.preset == "thesis" else []
        return replace(
            design,
            preset=self.preset,
            predictors=predictors,
            covariates=tuple(name for name in design.covariates if name not in predictors),
            groups=tuple(self.groups),
            reference=self.reference or design.reference,
            reference_flag=None if self.reference else design.reference_flag,
            levels=design.levels | levels,
            extras=tuple(dict.fromkeys([*proposed, *self.extras])),
            course=self.course or None,
            seed=self.seed,
        )


def described(design: Design) -> dict[str, str]:
    """A run's choices in words, under headings."""
    roles = [design.outcome, design.group, *design.predictors, *design.covariates]
    baselines = [design.context_label(n, design.levels[n][0]) for n in roles if design.levels.get(n)]
    extras = [EXTRAS[name] for name in design.extras]
    if design.course:
        extras.append(f"d′ and C over {design.label(design.course)}")
    return {
        "Preset": PRESETS[design.preset],
        "Predictors": ", ".join(map(design.label, design.predictors)),
        "Learner groups": listed(design.groups, limit=300) or "all",
        "Reference group": "the natives" if design.reference_flag else design.reference,
        "Reference levels": "; ".join(baselines) or "the first in alphabetical order",
        "Extras": "; ".join(extras) or "none",
        "Seed": str(design.seed),
    }


def moved_references(design: Design, other: Design) -> str:
    """The reference levels of a design that are not the other's."""
    moved = [name for name, order in design.levels.items() if order[:1] != other.levels.get(name, ())[:1]]
    return "; ".join(design.context_label(name, level) for name in moved for level in design.levels[name][:1])


def differences(design: Design, usual: Design) -> list[str]:
    """How a design departs from the usual one, in a few words each."""
    ours, theirs = described(design), described(usual)
    dropped = [usual.label(name) for name in usual.predictors if name not in design.predictors]
    if 0 < len(dropped) < len(design.predictors):
        ours["Predictors"] = f"all but {listed(dropped)}"
    ours["Reference levels"] = moved_references(design, usual)
    return [f"{option}: {choice}" for option, choice in ours.items() if choice not in ("", theirs[option])]
