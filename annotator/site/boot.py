import django
from filelock import FileLock

from annotator.site.home import home_folder, prepare_home


def boot() -> None:
    """Start Django on a database that is up to date."""
    prepare_home()
    django.setup()

    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    import annotator.site.celery  # noqa: F401  (jobs are sent through the app that it configures)

    # Two commands may start at once on a new data folder.
    with FileLock(home_folder() / "setup.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
