import pytest
from django.db import transaction

from annotator.faults import BAD_CHARACTER, COLLISION, fault_behind
from annotator.models import Coding, Project
from tests.support.study import code, targets


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/projects/study/jobs/99999999999999999999999/files/a", 404),
        ("/projects/study/jobs/9999999999/", 404),
        ("/projects/stu%00dy/", 400),
        ("/projects/study/?page=%00", 400),
    ],
)
def test_an_address_that_no_database_can_look_up(lead, path, status):
    assert lead.get(path).status_code == status


@pytest.mark.parametrize(("path", "name"), [("/api/nothing/", "not_found"), ("/api/a%00/", "bad_character")])
def test_every_error_of_the_api_is_json(lead, path, name):
    assert lead.get(path).json()["code"] == name


@pytest.mark.parametrize(
    ("text", "name"), [("a\0", "bad_character"), ("a" * 3_000_000, "too_large")], ids=[0, 1]
)
def test_a_body_that_cannot_be_stored_is_refused(coder, essay, text, name):
    assert code(coder, targets(essay)[0], body={"note": text}).json()["code"] == name
    assert not Coding.objects.exists()


def test_text_that_only_spells_out_a_null_is_fine(coder, essay):
    assert code(coder, targets(essay)[0], body={"note": r"\u0000"}).status_code == 200


@pytest.mark.parametrize(
    ("fields", "fault"),
    [({"slug": "study"}, COLLISION), ({"slug": "b", "guidelines": "\ud800"}, BAD_CHARACTER)],
)
def test_both_databases_refusals_are_understood(project, fields, fault):
    with pytest.raises(Exception) as raised, transaction.atomic():
        Project.objects.create(name="B", **fields)
    assert fault_behind(raised.value) is fault


def test_static_files_carry_the_policy_too(client):
    assert client.get("/static/icon.svg").headers["Content-Security-Policy"].startswith("default-src 'self'")
