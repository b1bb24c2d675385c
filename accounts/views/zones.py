"""Where the member has been, and the phone's offer to follow it."""

from datetime import datetime

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_member
from accounts.forms.refusals import refusal_as_error
from accounts.forms.zones import MoveForm, zone_label
from accounts.models import Member
from accounts.services.zones import move_to_zone


def zones(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    form = MoveForm(request.POST or None, initial={"zone": request.GET.get("zone", member.timezone)})
    if form.is_valid():
        zone = form.cleaned_data["zone"]
        with refusal_as_error(form, "since"):
            move_to_zone(member=member, zone=zone, since=form.cleaned_data["since"])
            messages.success(request, f"Cairn is now on the clock of {zone_label(zone)}.")
            return redirect("home" if "follow" in request.POST else "zones")
    return render(request, "accounts/zones.html", {"form": form, "stays": _stays(member)})


def _stays(member: Member) -> list[tuple[str, datetime | None]]:
    """Each zone and when it began, the latest first."""
    names = [*(name for name, *_ in member.former_zones), member.timezone]
    starts = [None, *(datetime.fromisoformat(until) for _, until, *_ in member.former_zones)]
    return list(zip(map(zone_label, names), starts, strict=True))[::-1]
