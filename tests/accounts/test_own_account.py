import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.test import Client

from annotator.models.access import ApiToken
from annotator.site.cli import main
from tests.support.cast import person
from tests.support.study import VALUES, targets

NEW_PASSWORD = {"new_password1": "battery staple", "new_password2": "battery staple"}


def script(owner):
    secret = owner.post("/account/tokens/", {"use": "R"}).context["secret"]
    return secret, Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def test_the_name_is_what_the_team_sees(lead, coder):
    coder.post("/account/", {"name": "First coder"})
    assert "First coder" in lead.get("/projects/study/team/members/").text


def test_a_new_password_needs_the_old_one_and_signs_out_other_browsers(db):
    here, elsewhere = person("owner", password="correct horse"), Client()
    elsewhere.force_login(here.user)
    assert here.post("/account/password/", {"old_password": "wrong", **NEW_PASSWORD}).status_code == 200
    here.post("/account/password/", {"old_password": "correct horse", **NEW_PASSWORD})
    assert [who.get("/account/").status_code for who in (here, elsewhere)] == [200, 302]


def test_a_token_is_shown_once_and_stored_as_a_hash(coder):
    secret, _ = script(coder)
    assert secret not in coder.get("/account/").text
    assert secret not in str(list(ApiToken.objects.values()))


def test_a_token_saves_codes_as_its_owner_and_opens_no_page(essay, coder, outsider):
    _, api = script(coder)
    url = f"/api/projects/study/phrases/{targets(essay)[0].key}/coding/"
    body = {"revision": 0, "is_target": True, "values": VALUES}
    assert api.put(url, body, content_type="application/json").status_code == 200
    assert coder.user.codings.count() == 1
    assert api.get("/api/projects/").json() == [{"slug": "study", "name": "Study"}]
    assert api.get("/account/").status_code == 302
    assert script(outsider)[1].get("/api/projects/study/scheme/").status_code == 404


def test_only_its_owner_revokes_a_token(lead, coder):
    _, api = script(coder)
    url = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert [who.post(url).status_code for who in (lead, coder)] == [404, 302]
    refused = api.get("/api/projects/")
    assert (refused.status_code, refused.json()["code"]) == (401, "bad_token")


def test_a_closed_accounts_token_is_dead(coder):
    _, api = script(coder)
    User.objects.update(is_active=False)
    assert api.get("/api/projects/").status_code == 401


@pytest.mark.parametrize("header", ["Bearer", "Bearer a b", "Bearer ü"])
def test_a_malformed_token_gets_a_reason(header, db, client):
    refused = client.get("/api/projects/", headers={"Authorization": header})
    assert (refused.status_code, bool(refused.json()["detail"])) == (401, True)


def test_the_api_description_names_tokens(coder):
    schema = coder.get("/api/schema/", {"format": "json"}).json()
    assert schema["components"]["securitySchemes"]["personalToken"]["scheme"] == "bearer"
    assert {"personalToken": []} in schema["paths"]["/api/projects/"]["get"]["security"]


def test_the_command_lets_a_locked_out_administrator_back_in(db, client):
    User.objects.create_superuser("admin", password="forgotten")
    assert "Administrators: admin." in CliRunner().invoke(main, ["reset-password", "nobody"]).output
    printed = CliRunner().invoke(main, ["reset-password", "Admin"]).output
    client.post(printed.split()[-1], NEW_PASSWORD)
    assert User.objects.get().check_password("battery staple")
