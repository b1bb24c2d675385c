"""Two-factor sign-in is django-allauth's. This is what Cairn adds around it."""

from collections.abc import Callable
from typing import Any

from allauth.account.signals import password_changed, password_reset
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added
from django.contrib import messages
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User
from accounts.two_factor import is_required_of, must_enrol
from cairn.privacy.sessions import end_sessions, revoke_tokens
from devices.connections.sealing import seal, unseal

OPEN_BEFORE_ENROLLING = frozenset(
    {
        "mfa_index",
        "mfa_activate_totp",
        "account_reauthenticate",
        "account_logout",
        "manifest",
        "service_worker",
        "offline",
    }
)
REQUIRED = "Your practice requires two-factor sign-in of its staff."


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "cannot_delete_authenticator": REQUIRED,
        "incorrect_code": "That code is wrong, or has been used already.",
    }

    def encrypt(self, text: str) -> str:
        return seal(text)

    def decrypt(self, encrypted_text: str) -> str:
        return unseal(encrypted_text)

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        return not is_required_of(authenticator.user)


class RequireOfStaff(MiddlewareMixin):
    """Staff who must have a second factor, and have none, can do nothing but set one up."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *args: Any) -> HttpResponse | None:
        user, route = request.user, request.resolver_match
        if (
            not isinstance(user, User)
            or (route and route.url_name in OPEN_BEFORE_ENROLLING)
            or not must_enrol(user)
        ):
            return None
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": REQUIRED}, status=403)
        if "HX-Request" in request.headers:
            return HttpResponseClientRedirect(reverse("mfa_index"))
        return redirect("mfa_index")


@receiver(authenticator_added)
def end_other_sessions(request: HttpRequest, user: User, **details: Any) -> None:
    """They were opened with the password alone."""
    end_sessions(user, but=request.session.session_key)


@receiver([password_changed, password_reset])
def end_tokens(request: HttpRequest, user: User, **details: Any) -> None:
    """Django ends the sessions that the old password opened, but knows nothing of their tokens."""
    if revoke_tokens(user):
        messages.info(request, "Your read and write tokens no longer work. Make new ones if you need them.")


@transaction.atomic
def reset(*, user: User) -> bool:
    """For someone who lost their device, which may still be signed in. Returns whether they had a factor."""
    if had := bool(Authenticator.objects.filter(user=user).delete()[0]):
        end_sessions(user)
        revoke_tokens(user)
    return had
