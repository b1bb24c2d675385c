from django.contrib import messages
from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import member_of
from accounts.forms.settings import ConsentForm, PreferencesForm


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
            consent.save(member)
        messages.success(request, "Your settings are saved.")
        return redirect("settings")
    return render(request, "accounts/settings.html", {"preferences": preferences, "consent": consent})
