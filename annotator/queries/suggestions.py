"""The suggestions that coders are offered, and how they fare."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count

from annotator.models import Coding, Job, Phrase, Project, Purpose
from annotator.models.learning import LearnedSuggestions
from annotator.scheme import Field, Scheme

LEARNING = "learning"  # the job's kind


def offered(project: Project, phrases: Iterable[Phrase]) -> dict[int, dict[str, list[Any]]]:
    """Phrase pk: {field id: [level id, confidence]}, in today's levels and in one query.

    Learned suggestions replace the cold start's. The caller withholds both from a sitting that starts empty.
    """
    phrases, scheme = list(phrases), project.scheme
    stored = LearnedSuggestions.objects.filter(essay__in={phrase.essay_id for phrase in phrases})
    learned = dict(stored.values_list("essay", "by_head"))
    return {
        phrase.pk: {
            field_id: [level, confidence]
            for source in (phrase.suggested, learned.get(phrase.essay_id, {}).get(str(phrase.head_start), {}))
            for field_id, (level, confidence) in scheme.current_suggestions(source).items()
            if field_id in scheme.by_id and level in scheme.by_id[field_id].level_names
        }
        for phrase in phrases
    }


def learnable_fields(scheme: Scheme) -> list[Field]:
    return [judged for judged in scheme.predictors if judged.fill == "judged"]


def derived_levels(scheme: Scheme, field_id: str) -> set[str]:
    """The levels that follow from another field, and so are neither suggested nor chosen."""
    return {rule.level for rule in scheme.dependencies if rule.field == field_id}


def last_learning(project: Project, **conditions: Any) -> Job | None:
    return project.jobs.filter(kind=LEARNING, **conditions).order_by("-pk").first()


@dataclass
class Keeping:
    """Per field id: how many finished phrases had a value to offer, and how many kept it."""

    coded: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)

    def share(self, field_id: str) -> float | None:
        return self.kept[field_id] / self.coded[field_id] if self.coded[field_id] else None


def keeping_by_coder(project: Project) -> dict[User, Keeping]:
    """Work that started empty or was imported is left out: it shows as an essay with no judged value kept."""
    scheme = project.scheme
    judged = {judged.id for judged in learnable_fields(scheme)}
    dependent = sorted({rule.field for rule in scheme.dependencies})
    finished = Coding.objects.filter(
        phrase__essay__project=project, purpose=Purpose.STUDY, done=True, is_target=True
    )
    columns = ("coder", "phrase__essay", "accepted", *(f"values__{field_id}" for field_id in dependent))
    sittings = defaultdict(list)
    for coder, essay, accepted, *levels, count in finished.values_list(*columns).annotate(Count("pk")):
        derived = {
            f for f, level in zip(dependent, levels, strict=True) if level in derived_levels(scheme, f)
        }
        sittings[coder, essay].append((set(accepted) - derived, derived, count))
    coders: dict[int, Keeping] = defaultdict(Keeping)
    for (coder, _), groups in sittings.items():
        if any(judged & accepted for accepted, _, _ in groups):
            for accepted, derived, count in groups:
                coders[coder].coded.update(dict.fromkeys(scheme.by_id.keys() - derived, count))
                coders[coder].kept.update(dict.fromkeys(accepted, count))
    return {user: coders[user.pk] for user in User.objects.filter(pk__in=coders).order_by("username")}
