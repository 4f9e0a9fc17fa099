import click


@click.command("demo", hidden=True)
def command() -> None:
    """Build the sample project. `serve --demo` calls this, so that the web process never loads spaCy."""
    from annotator.site.boot import boot

    boot()

    from annotator.demo.build import build_demo

    build_demo()
