from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from annotator.actions.disclosure import disclose
from annotator.language.masking import ShownText
from annotator.models import Change, Phrase, Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries import hiding
from annotator.queries.blindness import withheld_essays
from annotator.queries.final_codes import BOUNDARIES, TARGET, final_codes
from annotator.queries.history import Event, Names, Step, histories
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, sitting_for

ORIGINS = {
    "coding": "on the coding page",
    "adjudication": "in adjudication",
    "undo": "by undoing",
    "import": "from an imported table",
    "bulk": "in a bulk change",
    "scheme": "through a change of scheme",
}


@project_page(Role.CODER)
def phrase_history(request: HttpRequest, seat: Seat, phrase_key: str) -> HttpResponse:
    """Coders see their own work. So does anyone else who still has to code the essay."""
    phrases = Phrase.objects.filter(key=phrase_key, essay__project=seat.project)
    phrase = get_object_or_404(phrases.select_related("essay"))
    essay = phrase.essay
    events = histories(seat.project.scheme, phrases).get(phrase.pk, [])
    withheld = withheld_essays(seat).filter(pk=essay.pk).exists()
    sees_all = seat.role >= Role.ADJUDICATOR and not withheld
    if sees_all:
        disclose(seat, [essay])
    else:
        purpose = sitting_for(seat, essay).purpose
        events = [event for event in events if (event.coder, event.record) == (seat.user.pk, purpose)]
        if not events and not _may_meet(seat, phrase):
            raise Http404
    viewer, names = seat if sees_all else hiding.as_coder(seat), Names()
    text = hiding.shown_text(viewer, essay) if essay.text_hash else None
    return project_response(
        request,
        seat,
        "datasets/history.html",
        phrase=phrase,
        title=hiding.essay_title(viewer, essay),
        context=hiding.quotation(viewer, text, phrase),
        events=[_shown(viewer, text, event, names) for event in reversed(events)],
        standing=list(_standing(viewer, phrase)) if sees_all else [],
        sees_all=sees_all,
        withheld=withheld and seat.role >= Role.ADJUDICATOR,
    )


def _may_meet(seat: Seat, phrase: Phrase) -> bool:
    """That someone added a phrase is their answer."""
    shown = phrase.is_target or (not phrase.added and hiding.sees_articles(hiding.as_coder(seat)))
    return shown and essays_to_code(seat).filter(pk=phrase.essay_id).exists()


def _shown(seat: Seat, text: ShownText | None, event: Event, names: Names) -> dict[str, Any]:
    steps = []
    for part, step in hiding.shown_values(seat, {step.part: step for step in event.steps}).items():
        field = seat.project.scheme.by_id.get(part)
        if part == BOUNDARIES:
            step = Step(part, _words(seat, text, step.before), _words(seat, text, step.after), False)
            if step.before == step.after:  # it moved only over a hidden article
                continue
        elif part == TARGET and not hiding.sees_articles(seat):
            step = step._replace(before=step.before.partition(" ")[0])  # without the parser's reason
        steps.append(step._replace(part=field.label if field else part.capitalize()))
    # Corpora are imported one by one, so the time would tell which this is.
    is_timed = event.origin != Change.Origin.IMPORT or hiding.sees_writers(seat)
    return event._asdict() | {
        "at": event.at if is_timed else None,
        "by": names[event.by],
        "coder": names[event.coder] if event.coder else "",
        "on_behalf": event.coder not in (None, event.by),
        "origin": ORIGINS.get(event.origin, event.origin),
        "steps": steps,
    }


def _words(seat: Seat, text: ShownText | None, span: str) -> str:
    if not span or text is None:
        return span if hiding.sees_articles(seat) else ""
    start, end = map(int, span.split(":"))
    return text.text[text.opening(start) : text.shown(end)]


def _standing(seat: Seat, phrase: Phrase) -> Iterator[tuple[str, str, str]]:
    """Each field's final code, and why it is final."""
    [(_, codes)] = final_codes(seat.project, [phrase.essay_id], details=())
    code = next((code for code in codes if code.phrase.pk == phrase.pk), None)
    if code is None:
        return
    for field in hiding.shown_values(seat, seat.project.scheme.by_id).values():
        level = code.values.get(field.id, "")
        coders = sum(coding.is_target and coding.values.get(field.id) == level for coding in code.codings)
        if code.decision and level and code.decision.values.get(field.id) == level:
            why = "adjudicated"
        elif level:
            why = {0: "follows from a decision", 1: "one coder"}.get(coders, f"{coders} coders agree")
        else:
            why = "coders differ" if field.id in code.unsettled else "not coded"
        yield field.label, field.level_names.get(level, ""), why


project_urls = [path("phrases/<slug:phrase_key>/history/", phrase_history, name="phrase-history")]
