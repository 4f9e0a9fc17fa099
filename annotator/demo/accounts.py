from django.contrib.auth.models import User

from annotator.actions.links import sign_in_link
from annotator.models import Membership, Project, Role

# Sign-up refuses a colon in a user name, so these can never be a person's accounts.
CAST = {
    "demo:lead": ("Demo lead", Role.LEAD),
    "demo:coder-a": ("Demo coder A", Role.CODER),
    "demo:coder-b": ("Demo coder B", Role.CODER),
}


def finished_demo() -> Project | None:
    return Project.objects.filter(is_demo=True, memberships__isnull=False).first()


def seat_cast(project: Project) -> None:
    """The last step of the build, so that a project without members is known to have been interrupted."""
    for user in cast():
        Membership.objects.create(project=project, user=user, role=CAST[user.username][1])


def cast() -> list[User]:
    """Accounts with no password, which only a printed link enters."""
    users = []
    for username, (name, role) in CAST.items():
        details = {"first_name": name, "password": "!", "is_staff": role == Role.LEAD}
        user, _ = User.objects.get_or_create(username=username, defaults=details)
        users.append(user)
    return users


def demo_links() -> list[tuple[str, str]]:
    return [
        (user.first_name, sign_in_link(user))
        for user in User.objects.filter(username__in=CAST).order_by("pk")
    ]
