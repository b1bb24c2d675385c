from django.contrib import messages
from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import member_of
from accounts.forms.settings import ConsentForm, PreferencesForm

CHANGED_ELSEWHERE = (
    "Your sharing had changed since that page was opened, so nothing more has been shared. "
    "The rest is saved. Sharing below shows how it stands now."
)


def settings(request: HttpRequest) -> HttpResponse:
    member = member_of(request.user)
    if not member:
        return render(request, "accounts/settings.html")
    posted = request.POST or None
    preferences = PreferencesForm(posted, initial=model_to_dict(member))
    consent = ConsentForm(posted, member=member)
    if preferences.is_valid() and consent.is_valid():
        with transaction.atomic():
            preferences.save(member)
            as_shown = consent.save(member)
        if as_shown:
            messages.success(request, "Your settings are saved.")
        else:
            messages.warning(request, CHANGED_ELSEWHERE)
        return redirect("settings")
    return render(request, "accounts/settings.html", {"preferences": preferences, "consent": consent})
