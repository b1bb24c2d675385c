"""The lead's part in running the server: the set-up list's tests, and the word after a restore."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import as_lead
from accounts.models import Hold, User
from cairn.ops.set_up import BACKUPS, EMAIL, PARTS, send_test_email
from cairn.ops.upkeep import ask_for_backup


@require_POST
def test_set_up(request: HttpRequest, name: str) -> HttpResponse:
    lead = as_lead(request)
    if not (part := PARTS.get(name)):
        raise Http404
    if not part.is_set_up():
        messages.warning(request, f"{part.title}: not set up yet. {part.missing}")
    elif part is BACKUPS:
        ask_for_backup()
        messages.success(request, "Cairn is making a backup, and will restore it on trial.")
    elif part.test(partial(send_test_email, lead.email) if part is EMAIL else None):
        messages.success(request, f"{part.title}: the test passed.")
    else:
        messages.warning(request, f"{part.title}: the test failed. The list says why.")
    return redirect(reverse("practice"))


@require_POST
def confirm_restore(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    Hold.objects.all().delete()
    messages.success(request, "Cairn shares and sends again.")
    return redirect("practice")


@receiver(user_logged_in)
def _say_why_nothing_is_shared(request: HttpRequest, user: User, **_: Any) -> None:
    """A restore signs everyone out, so everyone comes by here."""
    if Hold.objects.exists():
        who = "you confirm it under Practice" if user.is_lead else "the practice's lead has checked it"
        text = f"Cairn was restored from a backup. Coaches see nothing, and nothing is sent, until {who}."
        messages.warning(request, text, fail_silently=True)
