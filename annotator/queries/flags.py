from django.db.models import QuerySet

from annotator.models import Coding, Project, Purpose


def open_flags(project: Project) -> QuerySet[Coding]:
    return Coding.objects.filter(phrase__essay__project=project, purpose=Purpose.STUDY, flagged=True)
