"""API tokens: issued, and recognised in a request."""

import secrets
from datetime import date
from typing import Any

from django.db.models import Manager

from accounts.digests import digest_of
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.storage_faults import skipped_if_full
from devices.models.connections import CoachToken, Token

MOST_TOKENS = 50


def issue_token(*, member: Member, scope: str, source: str = "", expires_on: date | None = None) -> str:
    """The token itself, which cannot be shown again."""
    return _issue(member.tokens, Token(member=member, scope=scope, source=source, expires_on=expires_on))


def issue_coach_token(*, coach: User, scope: str, expires_on: date | None = None) -> str:
    if scope not in CoachToken.Scope.values:
        raise Refused("A coach's token has the scope read or write.")
    return _issue(coach.coach_tokens, CoachToken(coach=coach, scope=scope, expires_on=expires_on))


def token_in(authorization: str) -> Token | None:
    """The member's live token that an Authorization header carries."""
    token = Token.objects.filter(digest=_carried(authorization)).select_related("member__user").first()
    if not token or token.expired or (token.member.user and not token.member.user.is_active):
        return None
    _note_use(token)
    return token


def coach_token_in(authorization: str) -> CoachToken | None:
    live = CoachToken.objects.filter(coach__is_coach=True, coach__is_active=True)
    token = live.filter(digest=_carried(authorization)).select_related("coach").first()
    if not token or token.expired:
        return None
    _note_use(token)
    return token


def _issue(owned: Manager[Any], token: Token | CoachToken) -> str:
    if token.expired:
        raise Refused("That date has passed. Choose today or a later day, or leave it out.")
    if owned.count() >= MOST_TOKENS:
        raise Refused(f"One person can have {MOST_TOKENS} tokens. Revoke some first.")
    secret = f"cairn_{secrets.token_urlsafe(32)}"
    token.digest, token.ending = digest_of(secret), secret[-4:]
    token.save()
    return secret


def _note_use(token: Token | CoachToken) -> None:
    if token.used_on != (today := token.today):
        with skipped_if_full("the last use of a token"):
            type(token).objects.filter(pk=token.pk).update(used_on=today)


def _carried(authorization: str) -> str:
    scheme, _, secret = authorization.strip().partition(" ")
    return digest_of(secret.strip()) if scheme.lower() == "bearer" else ""
