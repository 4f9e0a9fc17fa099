"""The coder has finished all but a few essays, which is the worst case for finding the next."""

import json
import re
import shutil
import time
from http.client import HTTPConnection
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.corpus import write_rows
from benchmarks.measuring import Cost
from benchmarks.study import Study
from tests.support.site import CSRF, VALUES

ESSAYS_LEFT = 15
CODING_PAGE = re.compile(r"/projects/study/code/\w+/")
# The message is handled only after the frame that follows the key has been painted.
WATCH_PAINT = """() => {
  window.delays = [];
  addEventListener("keydown", ({timeStamp}) => requestAnimationFrame(() => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = () => delays.push((performance.now() - timeStamp) / 1000);
    port2.postMessage(0);
  }), true);
}"""


def run(study: Study) -> None:
    _add_essays(study, "left", ESSAYS_LEFT, words=200)
    study.page("A coder’s list of essays", "code/", study.coder)
    steps, openings = _code_over_http(study)
    _note_spread(study, "Save and get what comes next", "API", steps)
    _note_spread(study, "Find and open the next essay", "page, API", openings)
    _add_essays(study, "long", 1, words=3000)
    _note_spread(study, "Enter to next phrase painted, 3,000 words", "Chromium", _code_in_browser(study))
    study.page("Guidelines", "guidelines/", study.coder)
    study.page("Suggestions kept", "suggestions/")
    study.settle()
    with study.job("Learn suggestions", "learning"):
        study.lead.send("POST", "suggestions/", allow_redirects=False)


def _add_essays(study: Study, name: str, count: int, words: int) -> None:
    essays = write_rows(study.folder / f"{name}.csv", list(study.corpus.essays(count, name, words)))
    study.command("", "import", "study", essays)
    study.settle()


def _note_spread(study: Study, what: str, through: str, seconds: list[float]) -> None:
    study.note(f"{what}: median", through, Cost(median(seconds)))
    study.note(f"{what}: 95th percentile", through, Cost(quantiles(seconds, n=20, method="inclusive")[-1]))


def _first_unfinished(study: Study) -> str:
    return CODING_PAGE.findall(study.coder.get("code/").text)[0]


def _code_over_http(study: Study) -> tuple[list[float], list[float]]:
    """With http.client, since requests would take longer than the server."""
    link = HTTPConnection("127.0.0.1", study.site.port)
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in study.coder.session.cookies)
    headers = {"Cookie": cookies, "X-CSRFToken": CSRF, "Content-Type": "application/json"}

    def call(method: str, path: str, body: Any = None) -> tuple[float, str]:
        started = time.perf_counter()
        link.request(method, path, body and json.dumps(body).encode(), headers)
        response = link.getresponse()
        content = response.read().decode()
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}: {content}")
        return time.perf_counter() - started, response.getheader("Location") or content

    steps, openings = [], []
    finding, address = 0.0, _first_unfinished(study)
    while CODING_PAGE.fullmatch(address):
        showing = call("GET", address)[0]
        reading, sheet = call("GET", f"/api{address.replace('/code/', '/essays/')}")
        openings.append(owed := finding + showing + reading)
        for phrase in json.loads(sheet)["phrases"]:
            if phrase["is_target"]:
                body = {"revision": 0, "is_target": True, "values": VALUES, "receipt": phrase["receipt"]}
                steps.append(
                    owed + call("PUT", f"/api/projects/study/phrases/{phrase['id']}/coding/", body)[0]
                )
                owed = 0  # the other phrases came with the essay
        finding, address = call("GET", f"{address}next/")
    return steps, openings


def _code_in_browser(study: Study) -> list[float]:
    url, cookies = study.site.url, study.coder.session.cookies
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.context.add_cookies([{"name": c.name, "value": c.value or "", "url": url} for c in cookies])
        page.goto(url + _first_unfinished(study))
        page.locator(".essay .current").first.wait_for()
        page.evaluate(WATCH_PAINT)
        for _ in range(100):
            page.wait_for_timeout(100)
            page.keyboard.press("Enter")
        return page.evaluate("delays")
