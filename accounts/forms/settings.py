"""What a member chooses on joining, and can change under Settings."""

from dataclasses import astuple
from typing import Any

from django import forms
from django.core.signing import BadSignature, Signer

from accounts.forms.zones import zone_choices
from accounts.kinds import LABELS, USUAL, Kind
from accounts.models import Member
from accounts.services.members import change_consent
from accounts.services.zones import choose_zone
from accounts.sharing import Sharing

YES, NO = "yes", "no"
YES_OR_NO = {"required": "Choose yes or no."}
_SIGNER = Signer(salt="sharing")


class PreferencesForm(forms.Form):
    timezone = forms.ChoiceField(
        label="Time zone",
        choices=zone_choices,
        show_hidden_initial=True,
        help_text="Where you are now. Your earlier days keep the zone that they had.",
    )
    imperial = forms.BooleanField(required=False, show_hidden_initial=True, label="Show pounds and °F")
    twelve_hour = forms.BooleanField(required=False, show_hidden_initial=True, label="Show a 12-hour clock")

    def save(self, member: Member) -> None:
        """Only what was changed on this page, which may be older than a change made elsewhere."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        if zone := changed.pop("timezone", None):
            choose_zone(member=member, zone=zone)
        Member.objects.filter(pk=member.pk).update(**changed)


class ConsentForm(forms.Form):
    """Who sees the data is asked outright: until the member has answered, neither answer is chosen."""

    kinds = forms.TypedMultipleChoiceField(
        label="What may Cairn analyse?",
        choices=[(kind.value, label) for kind, label in LABELS.items()],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    # A yes holds the id of the coach who was named on the page, so that it never passes to a successor.
    share_with = forms.ChoiceField(
        widget=forms.RadioSelect,
        help_text="Without a yes, they see nothing of you and cannot send you advice.",
        error_messages={**YES_OR_NO, "invalid_choice": "Your coach has just changed. Please look again."},
    )
    coach_may_upload = forms.BooleanField(required=False, label="My coach may also upload files for me")
    pooling = forms.ChoiceField(
        label="May your statistics help the rest of the practice?",
        choices=[(YES, "Yes, let my statistics help"), (NO, "No, keep them out")],
        widget=forms.RadioSelect,
        help_text="Cairn pools summary statistics and averages, and learns kinds of day from everyone's "
        "steps. No other member can see your part in them.",
        error_messages=YES_OR_NO,
    )
    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, *, member: Member) -> None:
        initial: dict[str, Any] = {"kinds": [kind.value for kind in USUAL]}
        if now := Sharing.of(member):
            initial = {
                "kinds": [kind.value for kind in now.kinds],
                "share_with": now.coach_id or NO,
                "coach_may_upload": now.coach_may_upload,
                "pooling": YES if now.pooling else NO,
                "shown": _SIGNER.sign_object(astuple(now)),
            }
        super().__init__(data, initial=initial)
        if coach := member.coach:
            field: Any = self.fields["share_with"]
            field.label = f"May your coach, {coach.name}, see the kinds that you ticked?"
            field.choices = [(coach.pk, f"Yes, share my data with {coach.name}"), (NO, "No, share nothing")]
        else:
            del self.fields["share_with"], self.fields["coach_may_upload"]

    def clean_shown(self) -> Sharing | None:
        try:
            coach_id, kinds, pooling, may_upload = _SIGNER.unsign_object(self.cleaned_data["shown"])
        except BadSignature:
            return None
        return Sharing(coach_id, Kind(kinds), pooling, may_upload)

    def save(self, member: Member) -> bool:
        """Returns whether their sharing is now just as the page had it."""
        answers = self.cleaned_data
        coach_id = None if answers.get("share_with", NO) == NO else int(answers["share_with"])
        wanted = Sharing(
            coach_id,
            Kind(sum(set(answers["kinds"]))),
            pooling=answers["pooling"] == YES,
            coach_may_upload=bool(coach_id and answers["coach_may_upload"]),
        )
        return change_consent(member=member, shown=answers["shown"], wanted=wanted) == wanted
