from annotator.models import Project


def lock_team(project: Project) -> None:
    """Make two leads' changes to members or assignments take turns, until the transaction ends.

    SQLite's one write lock does that already. On PostgreSQL this lock holds up no coder.
    """
    list(Project.objects.select_for_update(no_key=True).filter(pk=project.pk).values_list("pk"))
