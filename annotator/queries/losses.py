"""What a deletion or an erasure would take with it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import QuerySet

from annotator.models import Coding, Dataset, Essay, Job, Phrase, Project, Writer
from annotator.models.decisions import Decision


def essay_losses(essays: QuerySet[Essay]) -> dict[str, int]:
    return {
        "Essays": essays.count(),
        "Noun phrases": Phrase.objects.filter(essay__in=essays, is_target=True).count(),
        "Codings, with their history": Coding.objects.filter(phrase__essay__in=essays).count(),
        "Adjudicated noun phrases": Decision.objects.filter(phrase__essay__in=essays).count(),
    }


def project_losses(project: Project) -> dict[str, int]:
    others = {
        "Frozen datasets": project.datasets.count(),
        "Reports": _with_report(project.jobs.all()).count(),
    }
    return essay_losses(project.essays.all()) | others


def _with_report(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(files__name="report.html")


@dataclass(frozen=True)
class Traces:
    """Everywhere that one writer appears in a project."""

    writer: Writer  # unsaved if their essays are gone and only datasets remember them
    essays: QuerySet[Essay]
    datasets: list[Dataset]
    jobs: QuerySet[Job]
    searched: list[int]  # the keys of all the datasets that there were

    def losses(self) -> dict[str, int]:
        return essay_losses(self.essays) | {
            "Datasets to be replaced": len(self.datasets),
            "Reports to be withdrawn": _with_report(self.jobs).count(),
        }


def traces_of(project: Project, source: str, given_id: str) -> Traces:
    identity = {"project": project, "source": source, "given_id": given_id}
    writer = Writer.objects.filter(**identity).first() or Writer(**identity)
    frozen = project.datasets.order_by("number")
    datasets = [dataset for dataset in frozen if _holds(dataset, writer)]
    # Any upload or corpus report may quote them. Only a run knows exactly what it was made from.
    unaffected = project.datasets.exclude(pk__in=[dataset.pk for dataset in datasets])
    jobs = project.jobs.exclude(run__dataset__in=unaffected)
    essays = project.essays.filter(writer=writer.pk or 0)
    return Traces(writer, essays, datasets, jobs, [dataset.pk for dataset in frozen])


def _holds(dataset: Dataset, writer: Writer) -> bool:
    rows = dataset.read_rows()
    return any(map(written_by(writer, next(rows)), rows))


def written_by(writer: Writer, columns: list[str]) -> Callable[[list[str]], bool]:
    source, given_id = columns.index("source"), columns.index("writer_id")
    return lambda row: (row[source], row[given_id]) == (writer.source, writer.given_id)
