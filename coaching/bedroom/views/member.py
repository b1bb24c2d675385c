"""A member's Home Assistant: its sensors, and the devices that may follow the plan."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from accounts.access import as_member
from accounts.models import Member
from coaching.bedroom.forms import ConnectForm, OptInForm, SensorsForm
from coaching.bedroom.models import Appliance, Command
from devices.connections.feed import delete_data
from devices.connections.home import choose_sensors, connect_home, disconnect_home
from devices.connections.states import home_card
from devices.connections.sync import sync_soon
from devices.models.home import Home
from devices.reading.vendors import VendorError

MOST_LOGGED = 60


@require_GET
def bedroom(request: HttpRequest) -> HttpResponse:
    return _page(request, as_member(request))


@sensitive_post_parameters("token")
@require_http_methods(["GET", "POST"])
def connect(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    address = Home.objects.filter(member=member).values_list("address", flat=True).first()
    form = ConnectForm(request.POST if request.method == "POST" else None, initial={"address": address})
    if form.is_valid():
        try:
            connect_home(member=member, **form.cleaned_data)
        except VendorError as error:
            form.add_error(None, f"Not connected: Home Assistant {error}")
        else:
            messages.success(request, "Home Assistant is connected.")
            return redirect("bedroom")
    return render(request, "coaching/bedroom/connect.html", {"form": form})


@require_POST
def sensors(request: HttpRequest) -> HttpResponse:
    home = _home(request)
    if not (form := SensorsForm(home, request.POST)).is_valid():
        return _page(request, home.member, form)
    choose_sensors(home=home, sensors=form.chosen)
    messages.success(request, "Saved. Readings are on their way." if form.chosen else "No sensor is read.")
    return redirect("bedroom")


@require_POST
def opt_in(request: HttpRequest, appliance: str) -> HttpResponse:
    home = _home(request)
    if appliance not in Appliance.values:
        raise Http404
    if "stop" in request.POST:
        home.opt_ins.filter(appliance=appliance).delete()
        messages.success(request, "Cairn will leave it alone, once it has put back anything from tonight.")
    elif (form := OptInForm(home, appliance, request.POST)).is_valid():
        form.save()
        messages.success(request, "Saved. Cairn works it whenever your plan has the step.")
    else:
        return _page(request, home.member, form)
    return redirect("bedroom")


@require_POST
def sync_now(request: HttpRequest) -> HttpResponse:
    sync_soon(_home(request).connection)
    return redirect("bedroom")


@require_http_methods(["GET", "POST"])
def disconnect(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    if not (connection := (card := home_card(member)).connection):
        raise Http404
    if request.method == "GET":
        changed = member.commands.filter(stage__in=[Command.Stage.CHECK, Command.Stage.UNDO])
        context = {"card": card, "changed": changed, "has_data": card.latest or member.commands.exists()}
        return render(request, "coaching/bedroom/disconnect.html", context)
    disconnect_home(connection=connection)
    if "delete" in request.POST:
        delete_data(connection)
        member.commands.all().delete()
    fate = "deleted" if "delete" in request.POST else "kept"
    messages.success(request, f"Home Assistant is disconnected, and its data was {fate}.")
    return redirect("connections")


def _home(request: HttpRequest) -> Home:
    return get_object_or_404(Home, member=as_member(request))


def _page(request: HttpRequest, member: Member, refused: forms.Form | None = None) -> HttpResponse:
    """`refused` takes the place of the fresh form with its prefix."""
    context: dict[str, object] = {
        "card": home_card(member),
        "log": member.commands.order_by("-due_at", "pk")[:MOST_LOGGED],
        "clock": "g:i a" if member.twelve_hour else "H:i",
    }
    if home := Home.objects.filter(member=member).first():
        fresh = [SensorsForm(home), *(OptInForm(home, appliance) for appliance in Appliance.values)]
        shown = [refused if refused and refused.prefix == form.prefix else form for form in fresh]
        context |= {"home": home, "sensors": shown[0], "opt_ins": shown[1:]}
    return render(request, "coaching/bedroom/bedroom.html", context)
