"""Personal API tokens."""

import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from analysis.errors import Refusal
from annotator.models.access import ApiToken, hashed

MOST_TOKENS = 20


@transaction.atomic
def create_token(owner: User, name: str) -> str:
    """Returns the secret, which cannot be had again."""
    if owner.api_tokens.count() >= MOST_TOKENS:
        raise Refusal(f"You have {MOST_TOKENS} tokens. Revoke one first.", code="too_many_tokens")
    secret = f"npc_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=owner, name=name, token_hash=hashed(secret))
    return secret


def revoke_token(token: ApiToken) -> None:
    token.delete()


def owner_of_token(secret: str) -> User | None:
    usable = ApiToken.objects.filter(token_hash=hashed(secret), user__is_active=True)
    token = usable.select_related("user").first()
    if token is None:
        return None
    today = timezone.localdate()
    if token.last_used_on != today:  # by the day, so that reading seldom needs the write lock
        ApiToken.objects.filter(pk=token.pk).update(last_used_on=today)
    return token.user
