from pathlib import Path

import click
lazy from django.core.wsgi import get_wsgi_application

lazy from annotator.jobs.process import orders
lazy from annotator.site.handover import answer_request


@click.command("pages", hidden=True)
@click.argument("scratch", type=Path)
def command(scratch: Path) -> None:
    """Make the heavy pages that the web process hands over. See annotator.site.handover."""
    application = get_wsgi_application()

    # Loaded before the first request comes.
    import analysis.report  # noqa: F401
    import annotator.queries.agreement.tables
    import annotator.site.celery
    import annotator.site.urls  # noqa: F401

    for _ in orders(scratch):
        answer_request(application, scratch)
