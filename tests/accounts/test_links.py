from datetime import timedelta

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotator.actions.links import first_account_link, invitation_link
from annotator.models import AccessLink, Role

ACCOUNT = {"username": "newcomer", "password1": "correct horse", "password2": "correct horse"}


def test_the_first_link_makes_one_administrator(db, client):
    path = first_account_link()
    assert client.post(path, ACCOUNT).status_code == 302
    assert User.objects.get().is_superuser
    assert Client().post(path, ACCOUNT | {"username": "latecomer"}).status_code == 400
    assert first_account_link() is None


def test_a_restart_ends_the_earlier_first_link(db, client):
    earlier, later = first_account_link(), first_account_link()
    assert [client.get(path).status_code for path in (earlier, later)] == [400, 200]


def test_a_preview_or_a_weak_password_does_not_spend_a_link(db, client):
    path = first_account_link()
    client.get(path)
    assert b"too short" in client.post(path, ACCOUNT | {"password1": "x", "password2": "x"}).content
    assert client.post(path, ACCOUNT).status_code == 302


def test_an_invitation_gives_its_role_and_no_more(project, client):
    client.post(invitation_link(project, Role.CODER), ACCOUNT)
    membership = project.memberships.get()
    assert (membership.role, membership.user.is_staff) == (Role.CODER, False)


def test_someone_with_an_account_joins_with_it(project, outsider):
    outsider.post(invitation_link(project, Role.CODER))
    assert project.memberships.get().user == outsider.user


def test_an_expired_link_says_so(project, client):
    path = invitation_link(project, Role.CODER)
    AccessLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert b"has expired" in client.post(path, ACCOUNT).content
    assert not User.objects.exists()
