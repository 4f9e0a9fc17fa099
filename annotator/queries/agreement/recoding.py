from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.models import Coding, Project, Purpose


def recoders(project: Project) -> QuerySet[User]:
    """Those who have coded something a second time."""
    recoded = Coding.objects.filter(phrase__essay__project=project, purpose=Purpose.RECODE)
    return User.objects.filter(pk__in=recoded.values("coder")).order_by("username")
