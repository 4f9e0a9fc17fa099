"""Limits the guessing of passwords. The counts are in the database, so all processes share them."""

import ipaddress
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from analysis.errors import Refusal
from annotator.models.access import PasswordAttempt

WINDOW = timedelta(minutes=15)
PER_ACCOUNT = 10
PER_ADDRESS = 50  # a whole lab may share one

Allowances = Mapping[str, int]  # key: wrong passwords allowed within the window


class TooManyAttempts(Refusal):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        super().__init__(
            f"Too many wrong passwords. Try again in {minutes} minute{'s' * (minutes != 1)}, "
            "or ask your project’s lead for a password reset link.",
            code="too_many_attempts",
        )


def _key(kind: str, name: str) -> str:
    return salted_hmac(f"password attempts by {kind}", name, algorithm="sha256").hexdigest()


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def strangers_allowances(username: str, address: str) -> Allowances:
    return {
        _key("account", username.casefold()): PER_ACCOUNT,
        _key("address", _network(address)): PER_ADDRESS,
    }


def browsers_allowance(browser: str) -> Allowances:
    """A browser that has been in the account before is counted alone, so strangers cannot lock it out."""
    return {_key("browser", browser): PER_ACCOUNT}


def forgive_attempts(username: str) -> None:
    PasswordAttempt.objects.filter(allowance=_key("account", username.casefold())).delete()


def _refuse_if_spent(allowances: Allowances, own: list[int]) -> None:
    since = timezone.now() - WINDOW
    recent = PasswordAttempt.objects.filter(at__gt=since).exclude(pk__in=own).order_by("-at")
    blocking = [
        at
        for key, allowed in allowances.items()
        for at in recent.filter(allowance=key).values_list("at", flat=True)[allowed - 1 : allowed]
    ]
    if blocking:
        PasswordAttempt.objects.filter(pk__in=own).delete()  # being refused never lengthens the wait
        raise TooManyAttempts(max(blocking) - since)


@contextmanager
def password_attempt(allowances: Allowances) -> Iterator[None]:
    """Check a password within this block, and raise if it is wrong."""
    _refuse_if_spent(allowances, [])
    PasswordAttempt.objects.filter(at__lte=timezone.now() - WINDOW).delete()
    # Counted before the slow check, so that guesses sent together do not all get through.
    attempts = PasswordAttempt.objects.bulk_create(PasswordAttempt(allowance=key) for key in allowances)
    own = [attempt.pk for attempt in attempts]
    _refuse_if_spent(allowances, own)
    yield
    PasswordAttempt.objects.filter(pk__in=own).delete()
