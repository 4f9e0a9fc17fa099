from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.actions.writers import set_reference_group
from annotator.models import Essay, EssayText, Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries.corrections import corrected_segments
from annotator.queries.hiding import TITLE_LENGTH, opaque_title
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code

# Query parameter: label and lookup.
FILTERS = {
    "source": ("Corpus", "source"),
    "l1": ("First language", "writer__l1"),
    "proficiency": ("Level", "proficiency"),
}
GROUPS = {"reference": True, "learners": False}
LONGEST_SEARCH = 200


def _titled(words: str) -> Q:
    """Coders know an essay only by its opaque title, and so that is what they quote to a lead."""
    wanted = words.upper().removeprefix("ESSAY ")
    return Q(key__startswith=wanted) if len(wanted) >= TITLE_LENGTH else Q()


def _matching(essays: QuerySet[Essay], query: QueryDict) -> QuerySet[Essay]:
    given = {name: query.get(name, "") for name in (*FILTERS, "q", "writer")}
    essays = essays.filter(**{lookup: given[name] for name, (_, lookup) in FILTERS.items() if given[name]})
    if given["writer"]:
        essays = essays.filter(writer__given_id=given["writer"])
    if (group := query.get("group", "")) in GROUPS:
        essays = essays.filter(writer__is_reference=GROUPS[group])
    if words := given["q"].strip()[:LONGEST_SEARCH]:
        places = ("given_id", "writer__given_id", "topic", "body__text")
        found = Q(*((f"{place}__icontains", words) for place in places), _connector=Q.OR)
        essays = essays.filter(found | _titled(words))
    return essays


@project_page(Role.LEAD)
def essays(request: HttpRequest, seat: Seat) -> HttpResponse:
    every = seat.project.essays.all()
    listed = _matching(every, request.GET).select_related("writer").order_by("pk")
    filters = [
        (
            name,
            label,
            request.GET.get(name),
            every.order_by(lookup).values_list(lookup, flat=True).distinct()[:500],
        )
        for name, (label, lookup) in FILTERS.items()
    ]
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    return project_response(
        request,
        seat,
        "essays/list.html",
        page=page,
        rows=[(essay, opaque_title(essay.key)) for essay in page],
        filters=filters,
        has_essays=every.exists(),
    )


@project_page(Role.LEAD)
def essay(request: HttpRequest, seat: Seat, essay_id: int) -> HttpResponse:
    shown = get_object_or_404(seat.project.essays.select_related("writer"), pk=essay_id)
    body = EssayText.objects.filter(essay=shown).first()
    segments = corrected_segments(body) if body else []
    return project_response(
        request,
        seat,
        "essays/essay.html",
        essay=shown,
        opaque_title=opaque_title(shown.key),
        metadata=[(name, value) for name, value in shown.metadata.items() if name != "l1_basis"],
        body=body,
        may_code=essays_to_code(seat).filter(pk=shown.pk).exists(),
        segments=segments,
        correction_count=sum(correction is not None for _, correction in segments),
        essays_by_writer=seat.project.essays.filter(writer=shown.writer).count(),
    )


@require_POST
@project_page(Role.LEAD)
def writer_group(request: HttpRequest, seat: Seat, essay_id: int) -> HttpResponse:
    shown = get_object_or_404(seat.project.essays, pk=essay_id)
    writer = seat.project.writers.filter(pk=shown.writer_id)
    set_reference_group(writer, is_reference=request.POST.get("group") == "reference")
    return redirect("essay", seat.project.slug, essay_id)


@project_page(Role.LEAD)
def groups(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method == "POST":
        writers = seat.project.writers.filter(l1=request.POST.get("l1", "").replace("\0", ""))
        moved = set_reference_group(writers, is_reference=request.POST.get("group") == "reference")
        messages.success(request, f"Moved {moved:,} writer{'' if moved == 1 else 's'}.")
        return redirect("essay-groups", seat.project.slug)
    languages = (
        seat.project.essays.values("writer__l1")
        .annotate(
            essays=Count("pk"),
            phrase_count=Sum("target_count"),
            writers=Count("writer", distinct=True),
            reference=Count("writer", distinct=True, filter=Q(writer__is_reference=True)),
            guessed=Count("pk", filter=Q(metadata__has_key="l1_basis")),
        )
        .order_by("writer__l1")
    )
    return project_response(request, seat, "essays/groups.html", languages=languages)


project_urls = [
    path("essays/", essays, name="essays"),
    path("essays/groups/", groups, name="essay-groups"),
    path("essays/<int:essay_id>/", essay, name="essay"),
    path("essays/<int:essay_id>/group/", writer_group, name="writer-group"),
]
