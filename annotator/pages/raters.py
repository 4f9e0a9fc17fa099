"""A rater's pages. The link is their only key, and no page names an essay, an item or a truth."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotator.actions.judgements import save_answer, state_languages
from annotator.language.masking import SLOT
from annotator.pages.rater_forms import AnswerForm, LanguagesForm
from annotator.queries.raters import find_rater, own_order, unanswered


def _onward(token: str, positions: list[int]) -> HttpResponse:
    return redirect("rater-item", token, positions[0]) if positions else redirect("rater", token)


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    rater = find_rater(token)
    order = own_order(rater)
    waiting = unanswered(rater, order)
    form = LanguagesForm(rater, request.POST or None)
    if form.is_valid():
        state_languages(rater, form.knowledge, form.cleaned_data["others"])
        return _onward(token, waiting)
    context = {
        "study": rater.study,
        "token": token,
        "form": form,
        "has_begun": bool(rater.knowledge),
        "total": len(order),
        "done": len(order) - len(waiting),
        "upcoming": next(iter(waiting), None),
        "last": max(order, default=None),
    }
    return render(request, "tools/studies/welcome.html", context)


@login_not_required
def item(request: HttpRequest, token: str, position: int) -> HttpResponse:
    rater = find_rater(token)
    order = own_order(rater)
    if not rater.knowledge or position not in order:
        return redirect("rater", token)
    shown = get_object_or_404(rater.study.items, number=order[position])
    form = AnswerForm(shown, rater.answers.filter(item=shown).first(), request.POST or None)
    if form.is_valid():
        save_answer(rater, shown, **form.cleaned_data)
        return _onward(token, unanswered(rater, order))
    earlier = [each for each in order if each < position]
    context = {
        "study": rater.study,
        "token": token,
        "form": form,
        "text": shown.text,
        "after_slot": shown.after_slot,
        "cover": SLOT if SLOT in shown.text + shown.after_slot else "",
        "place": len(earlier) + 1,
        "total": len(order),
        "previous": max(earlier, default=None),
    }
    return render(request, "tools/studies/item.html", context)


site_urls = [
    path("judge/<str:token>/", welcome, name="rater"),
    path("judge/<str:token>/<int:position>/", item, name="rater-item"),
]
