"""`npcoder serve`: one computer's web server and worker."""

import errno
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
import waitress
from filelock import FileLock, Timeout

from analysis.errors import Refusal
from annotator.language.model import ensure_model
from annotator.site.home import home_folder, prepare_home
from annotator.site.supervisor import NPCODER, supervised_worker
from annotator.site.terminal import stop_on_sigterm_as_on_ctrl_c

EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(*, host: str, port: int, demo: bool) -> None:
    stop_on_sigterm_as_on_ctrl_c()
    prepare_home()
    with suppress(KeyboardInterrupt), only_server(), bound_socket(host, port) as listener:
        name = public_name(host)
        os.environ["NPCODER_ALLOWED_HOSTS"] = f"{name},{os.environ.get('NPCODER_ALLOWED_HOSTS', '')}"

        from annotator.site.wsgi import application

        try:
            ensure_model()
        except Refusal as refusal:
            # Coding and analysis go on without it; the next import asks for it again.
            click.echo(refusal.message, err=True)
        if demo:
            add_demo()
        with supervised_worker():
            server = waitress.create_server(application, sockets=[listener], threads=8, ident="npcoder")
            announce(f"http://{name}:{listener.getsockname()[1]}", demo=demo)
            server.run()
    click.echo("npcoder has stopped.")


@contextmanager
def only_server() -> Iterator[None]:
    lock = FileLock(home_folder() / "serve.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(
            f"npcoder is already serving {home_folder()}. Use that server, or stop it first.",
            code="already_serving",
        ) from None
    try:
        yield
    finally:
        lock.release()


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
    from annotator.demo.accounts import finished_demo

    if finished_demo() is None:
        click.echo("Building the sample project. This takes a moment, once.")
        if subprocess.run([*NPCODER, "demo"], check=False).returncode:
            raise Refusal("The sample project could not be built; the cause is printed above.")


def announce(address: str, *, demo: bool) -> None:
    from annotator.actions.links import first_account_link
    from annotator.demo.accounts import demo_links

    lines = [f"npcoder is running at {address}/ with its data in {home_folder()}. Ctrl-C stops it."]
    if demo:
        lines += ["", "Enter the sample project by one of these links. Each works once."]
        lines += [f"  {name}: {address}{path}" for name, path in demo_links()]
    if path := first_account_link():
        lines += ["", "Create the first account with this link. It works once.", f"  {address}{path}"]
    click.echo("\n".join(lines))
