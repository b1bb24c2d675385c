"""A new token is in the answer to the POST, and nowhere else."""

from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import as_coach, as_member
from accounts.refusal import Refused
from devices.connections.tokens import issue_coach_token, issue_token
from devices.models.connections import Token

REVOKED = "The token no longer works."


@require_POST
def new_token(request: HttpRequest) -> HttpResponse:
    member, scope = as_member(request), _scope(request)
    secret = issue_token(member=member, scope=scope, expires_on=_expiry(request))
    context = {"member": member, "scope": scope, "secret": secret}
    return render(request, "devices/tokens/new.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(as_member(request).tokens, pk=pk).delete()
    messages.success(request, REVOKED)
    return redirect("connections")


@require_http_methods(["GET", "POST"])
def coach_tokens(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    secret = ""
    if request.method == "POST":
        secret = issue_coach_token(coach=coach, scope=_scope(request), expires_on=_expiry(request))
    return render(
        request, "devices/tokens/coach.html", {"tokens": coach.coach_tokens.all(), "secret": secret}
    )


@require_POST
def revoke_coach_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(as_coach(request).coach_tokens, pk=pk).delete()
    messages.success(request, REVOKED)
    return redirect("coach_tokens")


def _expiry(request: HttpRequest) -> date | None:
    typed = request.POST.get("expires_on", "").strip()
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise Refused("Give the last day as a date such as 2030-12-31, or leave it empty.") from None


def _scope(request: HttpRequest) -> str:
    return Token.Scope.WRITE if "write" in request.POST else Token.Scope.READ
