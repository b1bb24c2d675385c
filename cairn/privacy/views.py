from collections.abc import Iterator
from datetime import date
from itertools import groupby
from operator import attrgetter

from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib.auth import logout
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from accounts.access import ACTS, as_member, as_user
from accounts.kinds import kind_names
from accounts.models import Access, Member, User
from accounts.selectors import coach_of
from cairn.privacy.download import zipped
from cairn.privacy.erasure import erase

DAYS_LISTED = 14


class Confirmation(forms.Form):
    sure = forms.BooleanField(label="I understand that this cannot be undone")


@require_GET
def privacy(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    days = member.accesses.order_by("-date").values_list("date", flat=True).distinct()
    page = Paginator(days, DAYS_LISTED).get_page(request.GET.get("page"))
    accesses = member.accesses.filter(date__in=list(page)).select_related("viewer")
    context = {
        "member": member,
        "coach": coach_of(member),
        "kinds": kind_names(member.analysed_kinds),
        "page": page,
        "visits": _visits(accesses),
    }
    return render(request, "cairn/privacy.html", context)


def _visits(accesses: QuerySet[Access]) -> Iterator[tuple[date, User, list[str], list[str]]]:
    """For each date and person, what they opened and what they did."""
    ordered = accesses.order_by("-date", "viewer", "what")
    for (day, viewer), rows in groupby(ordered, attrgetter("date", "viewer")):
        whats = [row.what for row in rows]
        yield day, viewer, [w for w in whats if w not in ACTS], [w for w in whats if w in ACTS]


@require_GET
def download(request: HttpRequest) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"cairn-{timezone.localdate()}.zip")
    return StreamingHttpResponse(
        zipped(as_member(request)),
        content_type="application/zip",
        headers={"Content-Disposition": disposition},
    )


def delete_account(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = reauthentication_required(_delete)(request, as_member(request))
    return response


def _delete(request: HttpRequest, member: Member) -> HttpResponse:
    user, form = as_user(request), Confirmation(request.POST or None)
    context = {"is_staff": user.is_lead or user.is_coach, "has_home": hasattr(member, "home")}
    if not form.is_valid():
        return render(request, "cairn/delete.html", context | {"form": form})
    unconfirmed = erase(member=member)
    if context["is_staff"]:
        user.refresh_from_db()  # or the navigation would still lead to their days
    else:
        logout(request)
    response = render(request, "cairn/deleted.html", context | {"unconfirmed": unconfirmed})
    if not context["is_staff"]:
        response["Clear-Site-Data"] = '"storage"'  # entries that wait on the phone, and the service worker
    return response
