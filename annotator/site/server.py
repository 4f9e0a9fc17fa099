"""`npcoder serve`: one computer's web server and worker."""

import errno
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import click
from waitress.server import create_server
lazy from django.db import connection

from analysis.errors import Refusal
from annotator.jobs.process import NPCODER
from annotator.language.model import ensure_model
from annotator.site.frugality import save_memory
from annotator.site.home import home_folder, prepare_home, public_url, sole_use
from annotator.site.supervisor import supervised_worker
from annotator.site.terminal import stop_on_sigterm_as_on_ctrl_c
lazy from annotator.actions.links import first_account_link
lazy from annotator.demo.accounts import demo_links, finished_demo
lazy from annotator.jobs.runner import hand_back
lazy from annotator.models import Job
lazy from annotator.site.body_limit import LimitedChannel

EVERY_ADDRESS = ("0.0.0.0", "::")
WAITRESS: dict[str, Any] = {
    "threads": 8,
    "ident": "npcoder",
    "connection_limit": 600,  # a browser keeps up to six open
    "asyncore_use_poll": True,
}


def serve(*, host: str, port: int, demo: bool, worker: bool) -> None:
    stop_on_sigterm_as_on_ctrl_c()
    prepare_home()
    proxy = proxy_options()
    with (
        suppress(KeyboardInterrupt),
        sole_use("Use that server, or stop it first."),
        bound_socket(host, port) as listener,
    ):
        name = public_name(host)
        os.environ["NPCODER_ALLOWED_HOSTS"] = f"{name},{os.environ.get('NPCODER_ALLOWED_HOSTS', '')}"
        save_memory()

        from annotator.site.wsgi import application

        if worker:
            fetch_model()
            resume_interrupted_jobs()
        if demo:
            add_demo()
        server = web_server(application, listener, proxy)
        with supervised_worker() if worker else nullcontext():
            announce(public_url() or f"http://{name}:{listener.getsockname()[1]}", demo=demo)
            server.run()
    click.echo("npcoder has stopped.")


def web_server(application: Any, listener: socket.socket, proxy: dict[str, Any]) -> Any:
    server: Any = create_server(application, sockets=[listener], **WAITRESS, **proxy)
    server.channel_class = LimitedChannel
    return server


def proxy_options() -> dict[str, Any]:
    """Believe the proxy, and nobody else, about a request's scheme and its client's address."""
    if proxy := os.environ.get("NPCODER_TRUSTED_PROXY"):
        return {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}
    if public_url().startswith("https:"):
        raise Refusal(
            "NPCODER_URL starts with https, so set NPCODER_TRUSTED_PROXY to the address of the proxy "
            "that provides it, such as 127.0.0.1."
        )
    return {}


def fetch_model() -> None:
    try:
        ensure_model()
    except Refusal as refusal:
        # Coding and analysis go on without it; the next import asks for it again.
        click.echo(refusal.message, err=True)


def resume_interrupted_jobs() -> None:
    """On one computer, a job that is running as the server starts was cut off when it last stopped."""
    if connection.vendor == "sqlite":
        hand_back(Job.objects.filter(status=Job.Status.RUNNING, in_command=False))


@contextmanager
def bound_socket(host: str, port: int) -> Iterator[socket.socket]:
    """Claim the port before the slow steps, but refuse connections until the server is ready."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as listener:
        if os.name == "posix":  # on Windows this option would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise Refusal(f"Port {port} is in use. Choose another with --port.") from None
            raise Refusal(f"npcoder cannot listen on {host}, port {port}: {error.strerror}.") from None
        yield listener


def public_name(host: str) -> str:
    if host in EVERY_ADDRESS:
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def add_demo() -> None:
    if finished_demo() is None:
        click.echo("Building the sample project. This takes a moment, once.")
        if subprocess.run([*NPCODER, "demo"], check=False).returncode:
            raise Refusal("The sample project could not be built; the cause is printed above.")


def announce(address: str, *, demo: bool) -> None:
    lines = [f"npcoder is running at {address}/ with its data in {home_folder()}. Ctrl-C stops it."]
    if demo:
        lines += ["", "Enter the sample project by one of these links. Each works once."]
        lines += [f"  {name}: {address}{path}" for name, path in demo_links()]
    if path := first_account_link():
        lines += ["", "Create the first account with this link. It works once.", f"  {address}{path}"]
    click.echo("\n".join(lines))
