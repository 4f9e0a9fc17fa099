"""Every URL, for every kind of visitor. NPCODER_TEST_THOROUGH=1 tries every combination, in minutes."""

import os
import random
import re

import pytest

from annotator.actions.decisions import record_decisions
from annotator.models import Essay, Project, Writer
from annotator.models.decisions import DecisionChange
from annotator.models.detections import Detection
from tests.access.addresses import VISITORS, Addresses, Who, routes
from tests.access.odd_input import offered_by, spoilt
from tests.access.visits import METHODS, Visitor, faults_in, undone
from tests.access.world import build_world
from tests.support.answers import answer
from tests.support.study import targets

pytestmark = pytest.mark.django_db

THOROUGH = bool(os.environ.get("NPCODER_TEST_THOROUGH"))
FLEETING = re.compile(
    r"\b[A-Za-z0-9]{64}\b|\d{4}-\d\d-\d\dT[\d:]+Z|last change, [^:]*"
)  # CSRF tokens and times
MULTIPART = "multipart/form-data; boundary=b"
# These parts name no stored object of a project.
SHARED_PARTS = {"slug", "extension", "kind", "field_id", "level_id"}


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield build_world()


@pytest.fixture(scope="module")
def addresses(world):
    return Addresses(world)


@pytest.fixture(scope="module")
def visit(world):
    """Whatever a test asks for, each response is checked for the faults that none may have."""
    send = Visitor(world)

    def checked(*request, **options):
        seen = send(*request, **options)
        checked.faults += [f"{seen}: {fault}" for fault in faults_in(seen)]
        return seen

    checked.faults = []
    return checked


@pytest.fixture(autouse=True)
def faults(visit):
    visit.faults.clear()
    yield visit.faults
    if visit.faults:
        pytest.fail("\n".join(visit.faults), pytrace=False)


def rightful(address):
    return address.who.value[0]


@pytest.fixture(scope="module")
def working(addresses, visit):
    """Each address with what its rightful visitor is sent."""
    usable = [address for address in addresses if address.who != Who.NOBODY]
    return [(each, visit(rightful(each), each.method, each.url(), each.body)) for each in usable]


def test_every_url_is_classified(addresses):
    assert {name for name, _ in routes()} == {address.name for address in addresses}


def test_those_who_may_get_through(working, visit, faults):
    for address, seen in working:
        faults += [f"{seen}: {fault}" for fault in faults_in(seen)]
        if seen.status >= 400 or (
            seen.is_turned_away and not address.name.endswith(("login/", "login", "out"))
        ):
            faults.append(f"{seen}: {seen.content[-400:]}")
    assert sum(b"planted" in seen.content for _, seen in working) > 80


def test_nobody_else_does_by_any_method(addresses, visit, faults):
    for address in addresses:
        # A page that coders may read has more for leads, and only that very request is refused.
        is_shared = any(other.name == address.name and other.who != address.who for other in addresses)
        methods = [address.method] if is_shared and address.who == Who.LEADS else METHODS
        for who in set(VISITORS) - set(address.who.value):
            for method in (
                methods if THOROUGH or who in ("anonymous", "other lead", "coder") else [address.method]
            ):
                seen = visit(who, method, address.url(), address.body)
                is_refused = seen.is_turned_away or (seen.status == 405 and method != address.method)
                is_refused |= (method, seen.status, seen.content) == ("OPTIONS", 200, b"")
                if not is_refused or seen.wrote or b"hush" in seen.content:
                    faults.append(f"{seen}: not turned away")


def test_other_methods_do_no_harm(working, visit):
    for address, _ in working:
        if "report" not in address.name:
            visit(rightful(address), "DELETE" if address.method == "GET" else "GET", address.url())


def test_a_token_opens_no_page_and_no_more_of_the_api_than_its_owner_may(world, addresses, visit, faults):
    for address in addresses:
        url = address.url()
        for who in ("coder", "removed", "other lead") if address.who != Who.ANYONE else ():
            bearer = {"Authorization": f"Bearer {world.tokens[who]}"}
            seen = visit("anonymous", address.method, url, address.body, headers=bearer)
            may = who in address.who.value and url.startswith("/api/") and address.name != "api-signed-in"
            if seen.is_turned_away == may:
                faults.append(f"{seen} with the token of {who}")


def test_ids_do_not_work_under_another_projects_address(world, addresses, visit, faults):
    for address in addresses:
        names_objects = address.parts.keys() - SHARED_PARTS or address.query.keys() & {"run"}
        if "slug" not in address.parts or not names_objects:
            continue
        for who in ("other coder", "other lead"):
            seen = visit(who, address.method, address.url(slug=world.other.slug), address.body)
            is_refused = seen.is_turned_away or seen.status == 400 or address.name == "coding-next"
            if not is_refused or seen.wrote or re.search("hush|planted>(?!other)", seen.text.lower()):
                faults.append(f"{seen}: not turned away")


def test_a_change_needs_the_csrf_token(world, addresses, faults):
    send = Visitor(world)
    send.client.handler.enforce_csrf_checks = True
    for address in addresses:
        if (
            address.method != "GET"
            and (seen := send(rightful(address), address.method, address.url())).status != 403
        ):
            faults.append(str(seen))


def test_every_report_and_file_of_a_job_keeps_text_as_text(world, visit):
    for job in world.jobs_with_files:
        assert b"planted" in visit("lead", "GET", f"{job.get_absolute_url()}report/").content
        for file in job.files.all():
            seen = visit("lead", "GET", f"{job.get_absolute_url()}files/{file.name}")
            assert seen.headers["Content-Disposition"].startswith("attachment")


def _all_sent_to(who, world, addresses, visit):
    """With the addresses that would sort, filter or show by what is hidden."""
    requests = [(each.method, each.url(), each.body) for each in addresses if who in each.who.value]
    requests = [request for request in requests if not request[1].startswith("/judge/")]  # a rater's own link
    queries = [
        f"{name}={value}" for name in ("sort", "show") for value in ("l1", "writer", "essay_id", "score")
    ]
    queries += ["flagged=yes", "group=natives", "l1=English", "q=dog", f"essay={world.essays[-1].key}"]
    for page in ("", "nouns/", "lines.csv"):
        requests += [("GET", f"/projects/study/concordance/{page}?{query}", None) for query in queries]
    return [visit(who, *request) for request in requests]


@pytest.mark.parametrize("hide_articles", [False, True])
@pytest.mark.parametrize(("who", "allowed"), [("coder", set()), ("adjudicator", {"note", "ruling"})])
def test_what_is_hidden_is_never_sent(world, addresses, visit, faults, who, allowed, hide_articles):
    Project.objects.update(hide_articles=hide_articles)
    for seen in _all_sent_to(who, world, addresses, visit):
        if leaked := set(re.findall(r"hush([a-z]+)", seen.text.lower())) - allowed:
            faults.append(f"{seen}: {leaked}")
        if hide_articles and re.search(r"\b(a dog|the station)\b", re.sub("<[^>]*>", "", seen.text)):
            faults.append(f"{seen}: an article")


def test_nothing_that_a_coder_is_sent_depends_on_what_is_hidden(world, addresses, visit, faults):
    """An answer or a score is no text that could be marked, so they are changed, and nothing may follow."""

    def sent():
        return {
            seen.request: FLEETING.sub("", "\n".join([str(seen.status), *(text for _, text in seen.files())]))
            for seen in _all_sent_to("coder", world, addresses, visit)
            if "account/tokens" not in seen.request
        }

    before = sent()
    phrases = [phrase for essay in world.essays[:2] for phrase in targets(essay)]
    for phrase in phrases:
        answer(world.people["colleague"], phrase, animacy="mental", state={"flagged": False, "note": "New"})
    decided = {phrase.pk: {"values": {"animacy": "non_human"}} for phrase in phrases}
    record_decisions(world.project, decided, origin=DecisionChange.Origin.ADJUDICATION, by=None)
    assert Detection.objects.update(score=0.99, flagged=True, expected="DA")
    Writer.objects.update(l1="English", is_reference=True)
    Essay.objects.update(proficiency="C2", topic="", metadata={})
    for request, text in sent().items():
        if changed := set(text.splitlines()) ^ set(before[request].splitlines()):
            faults.append(f"{request}: {changed}")


def test_odd_input_is_never_a_server_error(working, visit):
    places = {}
    for address, seen in working:
        offered = offered_by(seen, address.url()) if seen.is_page and "report" not in address.name else ()
        for request in (address, *offered):
            who = "lead" if address.who == Who.CODERS else rightful(address)
            for place, variants in spoilt(request):
                kind = request.parts.get("kind"), request.query.get("view") == "final", "run" in request.query
                places.setdefault(
                    (request.name, request.method, place, *kind), (who, request.method, variants)
                )
    requests = [(who, method, *each) for who, method, variants in places.values() for each in variants]
    assert len(places) > 500
    requests.sort(key=repr)
    for request in requests if THOROUGH else random.Random(1).sample(requests, 200):
        visit(*request)


@pytest.mark.parametrize(
    ("url", "data", "content_type"),
    [
        ("api-coding", "[" * 100_000, "application/json"),
        ("api-coding", '{"revision": ' + "9" * 5000 + "}", "application/json"),
        ("api-coding", b"\xff\xfe{", "application/json"),
        ("api-coding", "{}", "application/json; charset=nonsense"),
        ("api-coding", "{}", "application/json; charset=hex"),
        ("api-coding", "{}", "application/json; charset=idna"),
        ("api-coding", "revision=1", "text/plain"),
        ("api-coding", "a", "multipart/form-data"),
        ("import", "a", "multipart/form-data"),
        ("import", "--b\r\nContent-Disposition: form-data; name=files; filename*=x''a\r\n\r\na", MULTIPART),
        ("import", "--b\r\nContent-Disposition: form-data; name=files; filename*=x''%41\r\n\r\na", MULTIPART),
        ("settings", b"name=\xff%ff", "application/x-www-form-urlencoded"),
        ("settings", "name=a", "application/x-www-form-urlencoded; charset=hex"),
        ("settings", "--b\r\nContent-Disposition: form-data; name=name\r\n\r\na\0\r\n--b--", MULTIPART),
    ],
    ids=lambda value: repr(value)[:45],
)
def test_a_malformed_body_is_no_server_error(addresses, visit, url, data, content_type):
    address = next(address for address in addresses if address.name == url)
    who, method = ("coder", "PUT") if url == "api-coding" else ("lead", "POST")
    assert visit(who, method, address.url(), data=data, content_type=content_type).status in (
        200,
        302,
        400,
        415,
    )
