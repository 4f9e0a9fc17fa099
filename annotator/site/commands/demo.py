import click

lazy from annotator.demo.build import build_demo
lazy from annotator.site.boot import boot


@click.command("demo", hidden=True)
def command() -> None:
    """Build the sample project. `serve --demo` calls this, so that the web process never loads spaCy."""
    boot()

    build_demo()
