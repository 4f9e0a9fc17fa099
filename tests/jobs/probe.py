"""A kind of job whose behaviour a test dictates. Tests put it among the modules of annotator.jobs."""

import os
import signal
import time
from pathlib import Path

from analysis.errors import Refusal


def run(attempt):
    orders = attempt.job.arguments
    if orders.get("dies"):
        os.kill(os.getpid(), signal.SIGKILL)
    if orders.get("refuses") and attempt.job.attempt == 1:
        raise Refusal(orders["refuses"] + "\0")  # as if it quoted a damaged file
    if "writes" in orders:
        attempt.job.files.create(name="large", compressed=bytes(orders["writes"]))
    attempt.update(message="At work", result={"pid": os.getpid()})
    while "until" in orders and not Path(orders["until"]).exists():
        time.sleep(0.05)
    attempt.finish("Finished.", {"pid": os.getpid()})


def clean_up(job):
    _note(job, "clean_up")


def discard_inputs(job):
    _note(job, "discard_inputs")


def _note(job, step):
    if "log" in job.arguments:
        with Path(job.arguments["log"]).open("a") as log:
            print(step, file=log)
