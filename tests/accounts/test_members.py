import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotator.models import AccessLink, Membership, Role
from tests.support.cast import person
from tests.support.study import targets
from tests.team.work import answer

MEMBERS = "/projects/study/team/members/"
NEW_PASSWORD = {"new_password1": "battery staple", "new_password2": "battery staple"}


def invite(lead, role=Role.CODER):
    return lead.post(MEMBERS, {"role": role, "label": "The new assistant"}).context["link"]


def reset(lead, member):
    return lead.post(f"{MEMBERS}{member.user.pk}/reset/")


def test_a_role_change_takes_effect_at_once(lead, coder):
    lead.post(f"{MEMBERS}{coder.user.pk}/", {"role": Role.LEAD})
    assert coder.get(MEMBERS).status_code == 200


def test_a_project_keeps_a_lead(project, lead):
    assert "only lead" in lead.post(f"{MEMBERS}{lead.user.pk}/", {"role": Role.CODER}).text
    assert "only lead" in lead.post(f"{MEMBERS}{lead.user.pk}/remove/").text
    person("second-lead", project, Role.LEAD)
    assert lead.post(f"{MEMBERS}{lead.user.pk}/remove/").url == "/"


def test_removal_ends_access_and_keeps_the_work(essay, lead, coder):
    answer(coder, targets(essay)[0])
    lead.post(f"{MEMBERS}{coder.user.pk}/remove/")
    assert coder.get("/projects/study/code/").status_code == 404
    assert lead.get("/projects/study/team/").context["board"].coded == 1


def test_a_withdrawn_invitation_is_dead(client, lead):
    link = invite(lead)
    assert "The new assistant" in lead.get(MEMBERS).text
    lead.post(f"/projects/study/team/invitations/{AccessLink.objects.get().pk}/withdraw/")
    assert client.get(link).status_code == 400


def test_a_removed_lead_cannot_come_back_by_their_own_invitation(project, client, lead):
    leaving = person("leaving", project, Role.LEAD)
    link = invite(leaving, Role.LEAD)
    lead.post(f"{MEMBERS}{leaving.user.pk}/remove/")
    assert client.get(link).status_code == 400


def test_a_member_who_opens_an_invitation_neither_spends_it_nor_changes_role(client, lead, coder):
    link = invite(lead, Role.LEAD)
    assert all("already" in who.post(link).text for who in (lead, coder))
    assert client.get(link).status_code == 200
    assert coder.user.memberships.get().role == Role.CODER


def test_a_reset_works_once_and_ends_sessions_and_tokens(client, lead, coder):
    coder.post("/account/tokens/", {"use": "R"})
    link = reset(lead, coder).context["link"]
    assert client.post(link, NEW_PASSWORD).status_code == 302
    assert User.objects.get(username="coder").check_password("battery staple")
    assert coder.get("/account/").status_code == 302
    assert not coder.user.api_tokens.exists()
    assert Client().post(link, NEW_PASSWORD).status_code == 400


@pytest.mark.parametrize("right", ["is_superuser", "is_staff"])
def test_a_lead_cannot_reset_an_account_with_site_rights(right, project, lead):
    assert reset(lead, person("powerful", project, **{right: True})).status_code == 403


def test_a_lead_cannot_reset_a_member_of_a_project_that_they_do_not_lead(project, lead, outsider):
    other = outsider.user.memberships.get().project
    Membership.objects.create(project=project, user=outsider.user, role=Role.CODER)
    own = Membership.objects.create(project=other, user=lead.user, role=Role.ADJUDICATOR)
    assert reset(lead, outsider).status_code == 403
    own.role = Role.LEAD
    own.save()
    assert reset(lead, outsider).status_code == 200


def test_a_reset_link_dies_when_the_account_gains_rights_elsewhere(client, lead, coder, outsider):
    link = reset(lead, coder).context["link"]
    Membership.objects.create(project=outsider.user.memberships.get().project, user=coder.user, role=1)
    assert client.post(link, NEW_PASSWORD).status_code == 400


def test_nobody_resets_their_own_password_or_a_strangers(lead, outsider):
    assert [reset(lead, who).status_code for who in (lead, outsider)] == [403, 404]
