import click

lazy from annotator.site.server import serve


@click.command("serve")
@click.option("--demo", is_flag=True, help="Add a sample project, and print links to its accounts.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--worker/--no-worker", default=True, help="Start a worker too, unless others do the jobs.")
def command(demo: bool, host: str, port: int, worker: bool) -> None:
    """Start the web server and its worker. Ctrl-C stops both."""
    serve(host=host, port=port, demo=demo, worker=worker)
