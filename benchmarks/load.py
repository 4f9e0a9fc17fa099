"""Coders save once a second, on loopback, while imports and MuPDAR runs follow one another."""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import requests

from benchmarks.measuring import cpu_seconds
from tests.support.services import PostgreSQL, Redis
from tests.support.site import VALUES, Site

COPIES_PER_IMPORT = 20  # of the 30 sample essays


class Save(NamedTuple):
    coder: str
    phrase: str
    status: int
    seconds: float


def code(site: Site, name: str, client: requests.Session, phrases: list[Any], start: float) -> list[Save]:
    saves = []
    for second, (phrase, parsed) in enumerate(phrases):
        due = start + second  # timed from here, so that one slow answer cannot hide the wait that it causes
        time.sleep(max(0, due - time.monotonic()))
        try:
            status = site.save(client, phrase, values=VALUES | parsed).status_code
        except requests.RequestException:
            status = 0
        saves.append(Save(name, phrase, status, time.monotonic() - due))
    return saves


def measure(site: Site, *, coders: int, seconds: int) -> bool:
    web = site.serve()
    imports = count()

    def start_import(copies: int = COPIES_PER_IMPORT) -> int:
        path = str(site.folder / f"essays-{next(imports)}.csv")
        return site.ask(f"start_import(sample_table({path!r}, {copies}))")

    site.job(start_import(5), status="done")
    phrases = site.ask("list(Phrase.objects.filter(is_target=True).values_list('key', 'parsed'))")
    clients = {f"coder-{n}": site.person(f"coder-{n}", "CODER") for n in range(coders)}
    dataset = site.ask("datasets.freeze_dataset(project(), by=None, with_suggestions=True).pk")
    starters = [
        start_import,
        lambda: site.ask(f"runs.start_run(Dataset.objects.get(pk={dataset}), by=None).job.pk"),
    ]
    jobs = [starter() for starter in starters]
    start, cpu_before = time.monotonic() + 1, cpu_seconds([web.pid])
    with ThreadPoolExecutor(coders) as pool:
        coding = [
            pool.submit(code, site, name, client, phrases[n * 90 :][:seconds], start + n / coders)
            for n, (name, client) in enumerate(clients.items())
        ]
        while time.monotonic() < start + seconds:
            time.sleep(1)
            for number, starter in enumerate(starters):
                if site.job(jobs[number])["status"] == "done":
                    jobs[number] = starter()
    saves = [save for coder in coding for save in coder.result()]
    return report(site, saves, web_cpu=cpu_seconds([web.pid]) - cpu_before)


def report(site: Site, saves: list[Save], *, web_cpu: float) -> bool:
    rows = site.ask("list(Change.objects.values_list('coding__coder__username', 'coding__phrase__key'))")
    stored = Counter(map(tuple, rows))
    faults = {
        "errors": sum(save.status != 200 for save in saves),
        "lost": sum(save.status == 200 and not stored[save.coder, save.phrase] for save in saves),
        "doubled": sum(times > 1 for times in stored.values()),
        "failed jobs": site.ask("Job.objects.filter(status='failed').count()"),
    }
    cuts = statistics.quantiles([save.seconds * 1000 for save in saves], n=100, method="inclusive")
    finished = Counter(site.ask("list(Job.objects.filter(status='done').values_list('kind', flat=True))[1:]"))
    figures = {"saves": len(saves), **faults, "median ms": cuts[49], "95% ms": cuts[94], "99% ms": cuts[98]}
    figures |= {"slowest ms": max(save.seconds for save in saves) * 1000}
    figures |= {"web CPU ms a save": web_cpu * 1000 / len(saves)}
    figures |= {"imports finished": finished["importing"], "runs finished": finished["mupdar"]}
    for name, figure in figures.items():
        print(f"{name:<18}{figure:>8,.0f}")
    print(f"{'load average':<18}{os.getloadavg()[0]:>8.1f}")
    return not any(faults.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--coders", type=int, default=50, choices=range(1, 51), metavar="1..50")
    parser.add_argument("--seconds", type=int, default=120, choices=range(2, 601), metavar="2..600")
    parser.add_argument("--server", action="store_true", help="start PostgreSQL and Redis, and use them")
    options = parser.parse_args()
    with ExitStack() as stack:
        settings = {"NPCODER_SILENCE_SECONDS": "30"}
        if options.server:
            settings["DATABASE_URL"] = stack.enter_context(closing(PostgreSQL(durable=True))).new_database()
            settings["REDIS_URL"] = stack.enter_context(closing(Redis())).url
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(Site(folder, **settings))
        is_sound = measure(site, coders=options.coders, seconds=options.seconds)
        if not is_sound:
            print(site.log.read_text())
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
