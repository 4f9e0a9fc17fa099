import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from annotator.actions.links import reset_link
from annotator.actions.password_attempts import PER_ACCOUNT, PER_ADDRESS, WINDOW
from annotator.models.access import PasswordAttempt

RIGHT = "correct horse"


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner", password=RIGHT)


def sign_in(password, *, name="owner", address="192.0.2.1", browser=None):
    """The address is only a label on the test client's request."""
    sent = {"username": name, "password": password}
    return (browser or Client()).post("/sign-in/", sent, REMOTE_ADDR=address)


def use_up_the_account(name="owner"):
    for number in range(PER_ACCOUNT):
        assert sign_in("wrong", name=name, address=f"198.51.100.{number}").status_code == 200


def test_wrong_passwords_from_anywhere_close_an_account_for_a_while(owner):
    use_up_the_account()
    refused = sign_in(RIGHT, name="OWNER")
    assert (refused.status_code, "Try again in 15 minutes" in refused.text) == (429, True)
    assert 0 < int(refused["Retry-After"]) <= WINDOW.total_seconds()
    assert PasswordAttempt.objects.count() == 2 * PER_ACCOUNT  # a refusal does not lengthen the wait
    PasswordAttempt.objects.update(at=F("at") - WINDOW)
    assert sign_in(RIGHT, name="Owner").status_code == 302
    assert not PasswordAttempt.objects.exists()


def test_an_unknown_name_is_treated_alike(db):
    use_up_the_account("nobody")
    assert sign_in("wrong", name="nobody").status_code == 429


def test_one_network_cannot_try_many_accounts(owner):
    for number in range(PER_ADDRESS):
        sign_in("wrong", name=f"name{number}", address=f"2001:db8::{number:x}")
    assert [sign_in(RIGHT, address=at).status_code for at in ("2001:db8::ffff", "192.0.2.1")] == [429, 302]


def test_strangers_cannot_lock_out_the_owners_browser(owner):
    own, other = Client(), Client()
    User.objects.create_user("other", password=RIGHT)
    sign_in(RIGHT, browser=own)
    sign_in(RIGHT, browser=other, name="other")
    own.post("/sign-out/")
    use_up_the_account()
    assert [sign_in(RIGHT, browser=browser).status_code for browser in (own, other)] == [302, 429]


def test_a_known_browser_has_a_limit_of_its_own(owner, client):
    sign_in(RIGHT, browser=client)
    answers = [sign_in("wrong", browser=client).status_code for _ in range(PER_ACCOUNT + 1)]
    assert answers == [200] * PER_ACCOUNT + [429]


def test_a_reset_link_works_on_a_throttled_account(owner, client):
    use_up_the_account()
    client.post(reset_link(owner, by=None), {"new_password1": "new battery", "new_password2": "new battery"})
    assert client.get("/account/").status_code == 200
    assert sign_in("new battery").status_code == 302
