"""`npcoder worker`: a Celery consumer, and the rounds that it makes between messages."""

import os
import signal
import sys
import threading
import time
import warnings
from typing import Any, NoReturn

import click
from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.db import close_old_connections, connection

from annotator.actions.checkpoint import checkpoint
from annotator.actions.indexing import start_due_indexing
from annotator.actions.learning import start_due_learning
from annotator.actions.tools import start_due_profiles
from annotator.backup.kept import keep_daily_backup
from annotator.jobs.lanes import lanes, logging_errors
from annotator.jobs.runner import BEATS_PER_SILENCE
from annotator.jobs.sweep import sweep
from annotator.site.celery import app

ALIVE_FILE = "worker.alive"  # touched after each round, for a container's health check
BACKUP_LOOK_SECONDS = 600


def work(*, jobs_per_kind: int, supervised: bool) -> NoReturn:
    lanes.per_kind = jobs_per_kind
    stop = threading.Event()

    def stop_on_signals(**_: Any) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())

    def stop_with_supervisor() -> None:
        os.read(sys.stdin.fileno(), 1)  # its end of the pipe closes also if it is killed
        stop.set()

    def leave_when_stopped() -> None:
        stop.wait()
        _leave(0)

    for duty in (_make_rounds, _back_up_daily, leave_when_stopped, *[stop_with_supervisor] * supervised):
        threading.Thread(target=duty, daemon=True).start()
    stop_on_signals()
    worker_ready.connect(stop_on_signals)  # Celery has put in handlers of its own by then
    _warn_of_root()
    consumer = app.Worker(
        pool="solo",
        loglevel="WARNING",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    consumer.start()
    _leave(consumer.exitcode or 0)


def _leave(status: int) -> NoReturn:
    """Celery has nothing to finish: its task returns at once, and a lost message does no harm."""
    with logging_errors():
        lanes.close()
    os._exit(status)


def _warn_of_root() -> None:
    """Celery's own warning is right, but tells people to use an option that npcoder does not have."""
    warnings.filterwarnings("ignore", category=SecurityWarning)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        click.echo(
            "npcoder is running as root, which it does not need. Prefer an ordinary account.", err=True
        )


def _make_rounds() -> None:
    while True:
        lanes.freed.clear()
        with logging_errors():
            close_old_connections()
            checkpoint()
        with logging_errors():
            for job in sweep(own=lanes.job_ids):
                lanes.offer(job)
            (settings.HOME / ALIVE_FILE).touch()
            start_due_learning()
            start_due_indexing()
            start_due_profiles()
        lanes.release_idle()
        lanes.freed.wait(settings.JOB_SILENCE_SECONDS / BEATS_PER_SILENCE)


def _back_up_daily() -> None:
    while True:
        with logging_errors():
            keep_daily_backup()
        connection.close()
        time.sleep(BACKUP_LOOK_SECONDS)
