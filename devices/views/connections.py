"""A member's own connections."""

from secrets import compare_digest

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from accounts.access import as_member
from accounts.refusal import Refused
from devices.connections import grants, oauth
from devices.connections.feed import delete_data
from devices.connections.push import APPS
from devices.connections.states import phone_cards, vendor_cards
from devices.connections.sync import sync_soon
from devices.connections.tokens import issue_token
from devices.connections.vendors import VENDORS
from devices.models.connections import Token
from devices.reading.vendors import Vendor, VendorError


def vendor_named(source: str) -> Vendor:
    if source not in VENDORS:
        raise Http404
    return VENDORS[source]


@require_GET
def connections(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    return render(
        request,
        "devices/connections/page.html",
        {
            "member": member,
            "phones": phone_cards(member),
            "vendors": [card for card in vendor_cards(member) if card.set_up or card.live or card.latest],
            "tokens": member.tokens.all(),
        },
    )


@require_http_methods(["GET", "POST"])
def phone(request: HttpRequest, source: str) -> HttpResponse:
    """A new token is in the answer to the POST, and nowhere else."""
    member = as_member(request)
    if source not in APPS:
        raise Http404
    secret = (
        issue_token(member=member, scope=Token.Scope.PUSH, source=source) if request.method == "POST" else ""
    )
    (card,) = (card for card in phone_cards(member) if card.source == source)
    return render(request, f"devices/connections/{source}.html", {"card": card, "secret": secret})


@require_GET
def connect(request: HttpRequest, source: str) -> HttpResponse:
    """Reached by a link, because the policy lets no form lead to another site, even by a redirect."""
    as_member(request)
    vendor = vendor_named(source)
    try:
        url, request.session[f"oauth {source}"] = oauth.sign_in_url(vendor)
    except oauth.BadKeys:
        raise Refused(f"Your practice has not set {vendor.label} up.") from None
    return redirect(url)


@login_not_required
def callback(request: HttpRequest, source: str) -> HttpResponseBase:
    """Withings will not register the address until it has answered a HEAD with 200."""
    return HttpResponse() if request.method == "HEAD" else _come_back(request, source)


@login_required
@require_GET
def _come_back(request: HttpRequest, source: str) -> HttpResponse:
    member, vendor = as_member(request), vendor_named(source)
    expected, code = request.session.pop(f"oauth {source}", ""), request.GET.get("code")
    if not expected or not compare_digest(expected.encode(), request.GET.get("state", "").encode()):
        messages.error(request, "That sign-in did not start in this browser, or was already used. Try again.")
    elif not code:
        messages.warning(request, f"{vendor.label} was not connected, because access was not allowed.")
    else:
        try:
            grants.connect(member=member, vendor=vendor, code=code)
            messages.success(request, f"{vendor.label} is connected. Your data is on its way.")
        except VendorError as error:
            messages.error(request, f"Not connected: {vendor.label} {error}")
    return redirect("connections")


@require_POST
def sync_now(request: HttpRequest, source: str) -> HttpResponse:
    sync_soon(get_object_or_404(as_member(request).connections, source=vendor_named(source).source))
    return redirect("connections")


@require_http_methods(["GET", "POST"])
def disconnect(request: HttpRequest, source: str) -> HttpResponse:
    member = as_member(request)
    card = next((card for card in vendor_cards(member) + phone_cards(member) if card.source == source), None)
    if not card or not (card.connection or card.live):
        raise Http404
    if request.method == "GET":
        return render(request, "devices/connections/disconnect.html", {"card": card})
    member.tokens.filter(source=source).delete()
    if connection := card.connection:
        if connection.grant and not grants.disconnect(connection=connection, vendor=VENDORS[source]):
            messages.warning(
                request,
                f"{card.label} did not confirm that Cairn's access has ended. "
                "To be sure, also remove Cairn from the connected apps in your account there.",
            )
        if "delete" in request.POST:
            delete_data(connection)
    fate = "deleted" if "delete" in request.POST else "kept"
    messages.success(request, f"{card.label} is disconnected, and its data was {fate}.")
    return redirect("connections")
