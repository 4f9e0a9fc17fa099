from annotator.actions.concordance_index import current_index, forget_indexes
from annotator.jobs.attempt import Attempt
from annotator.models import Job, Role, Run
from annotator.queries.concordance.final import FinalCodes
from annotator.queries.concordance.frozen import RunCodes
from annotator.queries.concordance.own import OwnCodes
from annotator.queries.concordance.view import View
from annotator.queries.seats import Seat


def run(attempt: Attempt) -> None:
    project = attempt.job.project
    members = project.memberships.filter(user__is_active=True).select_related("user").order_by("-role")
    seats = [Seat(project, member.user, Role(member.role)) for member in members]
    leads = [seat for seat in seats if seat.is_lead]
    latest = Run.objects.filter(dataset__project=project, job__status=Job.Status.DONE).order_by("-pk")[:1]
    views: list[View] = [
        *map(FinalCodes, leads),
        *(RunCodes(seat, analysis) for seat in leads[:1] for analysis in latest),
        *map(OwnCodes, seats),
    ]
    for done, view in enumerate(views):
        attempt.progress(done, len(views), "Indexing")
        current_index(view, store=True)
        forget_indexes()
    attempt.finish("The concordance is indexed.", {})
