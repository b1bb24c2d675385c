from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_lead
from accounts.endings import asking_before_ending
from devices.units import Units
from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.entries import ENTRIES
from insights.catalogue.families import FAMILIES
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.forms import CatalogueEntryForm, FamilyForm, LeverForm, OwnTagsForm
from insights.models import Validation
from insights.selectors import acceptance, current_choices, current_validations
from insights.services.catalogue import accept_catalogue, validate
from insights.telling.insights import example, placeholders, tolerances
from insights.telling.pictures import chart_of

SECTIONS = {
    "weekday": "Insights about days of the week",
    "period": "Insights about change over time",
    "benchmark": "Insights against a guideline",
    "context": "Insights about shifts, tags and short nights",
    "lever": "Habits that rules may advise on",
}


def catalogue(request: HttpRequest) -> HttpResponse:
    lead = as_lead(request)
    if request.method == "POST":
        accept_catalogue(lead=lead)
        messages.success(request, "The catalogue is accepted. Findings can now reach the coaches.")
        return redirect("people")
    choices, accepted = current_choices(), acceptance()
    validated = {validation.key: validation for validation in current_validations().select_related("by")}
    new = set(ENTRIES) - set(accepted.entries) if accepted else set()
    entries = [
        _entry(key, choices) | {"validation": validated.get(key), "new": key in new} for key in ENTRIES
    ]
    sections = [(title, [e for e in entries if e["section"] == name]) for name, title in SECTIONS.items()]
    return render(
        request, "insights/catalogue.html", {"sections": sections, "accepted": accepted, "new": new}
    )


def entry(request: HttpRequest, key: str) -> HttpResponse:
    lead = as_lead(request)
    if key not in ENTRIES:
        raise Http404
    choices, posted = current_choices(), request.POST or None
    context = {"entry": _entry(key, choices)}
    form: CatalogueEntryForm
    if family := FAMILIES.get(key):
        form = FamilyForm(posted, family=family, choices=choices)
        context["family"] = {
            "chart": chart_of(example(family, choices).picture, Units()),
            "tolerances": tolerances(family, choices),
            "placeholders": placeholders(family),
        }
    elif lever := LEVERS_BY_KEY.get(key):
        form = LeverForm(posted, lever=lever, choices=choices)
    else:
        form = OwnTagsForm(posted, choices=choices)
    if form.is_valid():
        with asking_before_ending(request, None, back=request.path):
            validate(lead=lead, entry=key, choices=form.decided())
        messages.success(request, "Saved, with your name. Findings follow within a few minutes.")
        return redirect("catalogue_entry", key)
    record = Validation.objects.filter(key=key).select_related("by").order_by("-pk")[:20]
    return render(request, "insights/entry.html", {**context, "form": form, "record": record})


def _entry(key: str, choices: Choices) -> dict[str, Any]:
    choice = choices.get(key, SHIPPED)
    shared = {"key": key, "enabled": choice.enabled}
    if family := FAMILIES.get(key):
        told = example(family, choices)
        action = told.action or "It asks for nothing, so it goes to the member's Findings and makes no card."
        words = {"title": family.title, "says": told.sentence, "action": action, "reason": family.reason}
        return shared | words | {"section": family.kind, "citations": family.citations}
    if lever := LEVERS_BY_KEY.get(key):
        action = (choice.action or lever.action).replace("{target}", "[the member's own target]")
        says = f"Your nights are better {lever.better}."
        words = {"title": lever.title, "says": says, "action": action, "reason": lever.reason}
        return shared | words | {"section": "lever", "outcomes": lever.outcomes}
    return shared | {
        "section": "lever",
        "title": "A member's own tags",
        "says": "Your nights are better after days with “read a book”.",
        "action": "Try to have more days with “read a book”.",
        "reason": "Their coach adds each tag and chooses its healthy direction. Cairn refuses tags that it "
        "recognises as medicines, and never advises more of one that it recognises as harmful.",
    }
