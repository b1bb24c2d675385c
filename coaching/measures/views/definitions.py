"""The practice's list of measures, and the page of one."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import as_coach, as_lead, as_user, log_access
from accounts.endings import WouldEnd, asking_before_ending
from accounts.forms.refusals import refusal_as_error, refuse_unless_valid
from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import coached_by, kinds_shown
from coaching.measures.forms import AskForm, MeasureForm
from coaching.measures.services import definitions, members
from devices.models.measures import Asking, Measure
from devices.own_measures import OwnMeasure, forget_measures
from insights.catalogue.levers import lever_of
from insights.catalogue.own_measures import why_never_advice


def measures(request: HttpRequest) -> HttpResponse:
    user, form = _as_staff(request), MeasureForm(request.POST or None)
    if form.is_valid():
        with refusal_as_error(form):
            defined = definitions.define(by=user, wanted=form.wanted())
            messages.success(request, f"“{defined.label}” is defined.")
            return redirect("measure", defined.pk)
    listed = sorted(Measure.objects.all(), key=lambda each: (bool(each.retired_at), each.label.casefold()))
    rows = [(each, _standing(each)) for each in listed]
    return render(request, "coaching/measures/list.html", {"form": form, "rows": rows})


def measure(request: HttpRequest, pk: int) -> HttpResponse:
    user, shown = _as_staff(request), get_object_or_404(Measure, pk=pk)
    may_change, act = user.is_lead or shown.defined_by == user, request.POST.get("act")
    in_use = definitions.is_in_use(shown)
    form = MeasureForm(request.POST if act == "change" else None, measure=shown, in_use=in_use)
    own, mine = shown.definition, _could_be_asked(user, shown)
    askings = {each.member_id: each for each in shown.askings.filter(member__in=mine)}
    log_access(viewer=user, members=[each for each in mine if each.pk in askings], what="measures")
    if act == "ask":
        _ask(request, shown)
        return redirect("measure", pk)
    if act and not may_change:
        raise Refused("Only a lead, or the coach who defined a measure, can change it.")
    if act and (act != "change" or form.is_valid()):
        try:
            with asking_before_ending(request, None, back=request.path):
                _change(request, shown, act, form)
            messages.success(request, "Saved.")
            return redirect("measure", pk)
        except Refused as reason:
            forget_measures()  # the change was rolled back
            if act != "change" or isinstance(reason, WouldEnd):
                raise
            form.add_error(None, str(reason))
    context = {
        "measure": shown,
        "form": form,
        "may_change": may_change,
        "in_use": in_use,
        "standing": _standing(shown),
        "action": _action(own),
        "version": definitions.version_of(shown),
        "asked": [(each, askings[each.pk]) for each in mine if each.pk in askings],
        "not_asked": [each for each in mine if each.pk not in askings],
        "frequencies": Asking.Every.choices,
    }
    return render(request, "coaching/measures/measure.html", context)


def _change(request: HttpRequest, shown: Measure, act: str, form: MeasureForm) -> None:
    if act == "change":
        definitions.redefine(by=as_user(request), wanted=form.wanted())
    elif act == "accept":
        definitions.accept(lead=as_lead(request), name=shown.name, as_read=request.POST.get("version", ""))
    elif act == "withdraw" and as_lead(request):
        definitions.withdraw_acceptance(name=shown.name)
    elif act in ("retire", "restore"):
        definitions.set_retired(name=shown.name, retired=act == "retire")
    else:
        raise Http404


@transaction.atomic
def _ask(request: HttpRequest, shown: Measure) -> None:
    coach, form = as_coach(request), AskForm(request.POST)
    refuse_unless_valid(form)
    ticked = request.POST.getlist("member")
    if not (chosen := [each for each in _could_be_asked(coach, shown) if str(each.pk) in ticked]):
        raise Refused("Tick at least one member who shares this kind of data with you.")
    for member in sorted(chosen, key=lambda each: each.pk):
        members.ask(member=member, coach=coach, name=shown.name, every=form.cleaned_data["every"])
    log_access(viewer=coach, members=chosen, what="measures")
    messages.success(request, "Their next check-in will ask it.")


def _could_be_asked(user: User, shown: Measure) -> list[Member]:
    theirs = coached_by(user).select_related("consent").order_by("name") if user.is_coach else ()
    return [each for each in theirs if Kind(shown.kind) in kinds_shown(member=each, to=user)]


def _action(own: OwnMeasure) -> str:
    if own.is_outcome or own.retired or why_never_advice(own):
        return ""
    return lever_of(own.name, own.better).action.replace("{target}", "[the member's own target]")


def _standing(shown: Measure) -> str:
    own = shown.definition
    if own.retired:
        return "Retired. Its values are kept."
    if own.is_outcome and not own.medicine:
        return "Cairn looks for the habits that go with it."
    if reason := why_never_advice(own):
        return f"Recorded only. {reason}"
    return "Accepted, so it can become advice." if own.accepted else "Recorded only, until a lead accepts it."


def _as_staff(request: HttpRequest) -> User:
    return as_lead(request) if as_user(request).is_lead else as_coach(request)
