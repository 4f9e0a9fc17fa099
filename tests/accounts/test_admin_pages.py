import pytest
from django.contrib.auth.models import Permission

from tests.support.cast import person

USERS = "/admin/auth/user/"


@pytest.fixture
def administrator(db):
    return person("administrator", is_staff=True, is_superuser=True)


def test_no_page_sets_a_password_adds_deletes_or_makes_groups(administrator, coder):
    own = f"{USERS}{coder.user.pk}/"
    paths = [f"{own}password/", f"{own}delete/", f"{USERS}add/", "/admin/auth/group/add/"]
    assert 200 not in [administrator.get(path).status_code for path in paths]


def test_staff_cannot_see_accounts_whatever_their_permissions(coder):
    staff = person("staff", is_staff=True)
    staff.user.user_permissions.set(Permission.objects.all())
    assert staff.get(USERS).status_code == 403
    assert staff.post(f"{USERS}{staff.user.pk}/change/", {"is_superuser": "on"}).status_code == 403


def test_the_last_administrator_and_a_projects_last_lead_stay(administrator, lead):
    demotion = administrator.post(f"{USERS}{administrator.user.pk}/change/", {"is_active": "on"})
    assert "only site administrator" in demotion.text
    assert "only lead of Study" in administrator.post(f"{USERS}{lead.user.pk}/change/", {}).text


def test_closing_an_account_signs_it_out(administrator, coder):
    assert administrator.post(f"{USERS}{coder.user.pk}/change/", {}).status_code == 302
    assert coder.get("/account/").status_code == 302


def test_an_administrator_makes_a_reset_link_for_anyone(administrator, outsider, client):
    made = administrator.post(USERS, {"action": "make_reset_link", "_selected_action": outsider.user.pk})
    assert "Choose a new password" in client.get(made.context["link"]).text
