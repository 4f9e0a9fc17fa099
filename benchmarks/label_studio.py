"""The same work in Label Studio, on 127.0.0.1, with everything that calls home turned off.

The driver is a script that takes `--port N` and the token in LS_TOKEN, and prints one line of JSON:
`setup TASKS [--coded]` gives `project`; `rounds PROJECT` gives `round` with `median_ms` and `p95_ms`;
`export PROJECT` gives `export_s`.
"""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.measuring import Cost, watching
from benchmarks.results import Results
from benchmarks.startup import started

NAME = "Label Studio"
RACED_UP_TO = 25_000  # ten times as many tasks exceed its limit on uploads
QUIET = {"COLLECT_ANALYTICS": "0", "LATEST_VERSION_CHECK": "0", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}


def time_label_studio(
    program: Path, driver: Path, sizes: Sequence[int], folder: Path, results: Results
) -> None:
    token, data = secrets.token_hex(20), folder / "label-studio"
    env = os.environ | {f"LABEL_STUDIO_{name}": value for name, value in QUIET.items()}
    env |= {"LABEL_STUDIO_BASE_DATA_DIR": str(data), "XDG_CONFIG_HOME": str(data), "LS_TOKEN": token}
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--enable-legacy-api-token"]
    command += ["--username", "lead@example.org", "--password", secrets.token_hex(8), "--user-token", token]
    with started(command, env, results, "First start", NAME):
        pass
    with started(command, env, results, "Restart", NAME) as (port, pid):

        def drive(*arguments: object) -> dict[str, Any]:
            call = [sys.executable, driver, "--port", port, *arguments]
            return json.loads(subprocess.check_output([*map(str, call)], env=env))

        for size in (size for size in sizes if size <= RACED_UP_TO):
            saves = drive("rounds", drive("setup", size)["project"])["round"]
            for name, figure in (("median", "median_ms"), ("95th percentile", "p95_ms")):
                results.add(f"Save and get what comes next: {name}", NAME, Cost(saves[figure] / 1000), size)
            project = drive("setup", size, "--coded")["project"]
            with watching(pid) as cost:
                seconds = drive("export", project)["export_s"]
            results.add("Export as CSV", NAME, Cost(seconds, cost.cpu_seconds, cost.megabytes), size)
