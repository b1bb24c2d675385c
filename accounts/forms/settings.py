"""What a member chooses on joining, and can change under Settings."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from accounts.kinds import EVERYTHING, LABELS, Kind
from accounts.models import Member
from accounts.selectors import coaches
from accounts.services.members import set_consent


@cache
def _zones() -> list[tuple[str, str]]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return [("", "Choose…"), *((name, name.replace("_", " ")) for name in names)]


class PreferencesForm(forms.Form):
    timezone = forms.ChoiceField(
        label="Time zone",
        choices=_zones,
        help_text="Where you usually live. Files that you upload from now on are read in this zone.",
    )
    imperial = forms.BooleanField(required=False, label="Show pounds and °F")
    twelve_hour = forms.BooleanField(required=False, label="Show a 12-hour clock")

    def save(self, member: Member) -> None:
        Member.objects.filter(pk=member.pk).update(**self.cleaned_data)


class ConsentForm(forms.Form):
    # Holds the id of the coach who was named on the page, so that a tick never passes to a successor.
    share_with = forms.ModelMultipleChoiceField(
        coaches(), required=False, widget=forms.CheckboxSelectMultiple
    )
    kinds = forms.TypedMultipleChoiceField(
        label="What Cairn analyses and your coach may see",
        choices=[(kind.value, label) for kind, label in LABELS.items()],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    coach_may_upload = forms.BooleanField(required=False, label="My coach may upload files for me")
    pooling = forms.BooleanField(
        required=False,
        label="Let my statistics help the rest of the practice",
        help_text="Cairn pools summary statistics, and learns kinds of day from everyone's steps. "
        "No other member can see either.",
    )

    def __init__(self, data: Any, *, member: Member) -> None:
        consent = getattr(member, "consent", None)
        initial = {
            "share_with": [consent.coach_id] if consent else [],
            "kinds": [kind.value for kind in Kind(consent.kinds if consent else EVERYTHING)],
            "coach_may_upload": bool(consent and consent.coach_may_upload),
            "pooling": consent.pooling if consent else True,
        }
        super().__init__(data, initial=initial)
        if member.coach:
            field: Any = self.fields["share_with"]
            field.label = "Your coach"
            field.queryset = coaches().filter(pk=member.coach.pk)
            field.label_from_instance = lambda coach: f"Share my data with {coach.name}"
            field.error_messages["invalid_choice"] = "Your coach has just changed. Please look again."
        else:
            del self.fields["share_with"], self.fields["coach_may_upload"]

    def save(self, member: Member) -> None:
        answers = self.cleaned_data
        set_consent(
            member=member,
            coach=next(iter(answers.get("share_with", [])), None),
            kinds=Kind(sum(set(answers["kinds"]))),
            pooling=answers["pooling"],
            coach_may_upload=answers.get("coach_may_upload", False),
        )
