from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.kinds import EVERYTHING, LABELS, Kind
from accounts.models import Member, Role, User
from accounts.selectors import coaches, unclaimed_histories
from accounts.services.members import set_consent
from accounts.watched import note_change

HISTORIES_LISTED = 200


class NameField(forms.CharField):
    """One line, so that it is safe in an email's subject."""

    def __init__(self, max_length: int = 100, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class HistoryField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Member) -> str:
        return obj.handle


def _only_coach() -> User | None:
    return coaches().first() if coaches().count() == 1 else None


def _coach_field() -> forms.Field:
    """A member with no coach has nobody to tell of a warning sign, so a lone coach is chosen already."""
    return forms.ModelChoiceField(
        coaches(), required=False, initial=_only_coach, empty_label="Nobody yet", label="Their coach"
    )


class InviteForm(forms.Form):
    name = NameField()
    email = forms.EmailField(max_length=254)
    role = forms.ChoiceField(choices=Role.choices)
    coach = _coach_field()
    history = HistoryField(
        unclaimed_histories(),
        required=False,
        empty_label="None",
        label="Imported history",
        help_text="Whoever accepts will see this history as their own. Their coach is shown who gave it.",
    )

    def __init__(self, data: Any, *, history: str) -> None:
        super().__init__(data, initial={"history": history})
        field: Any = self.fields["history"]
        listed = list(unclaimed_histories()[: HISTORIES_LISTED + 1])
        if not (listed or self.is_bound):
            del self.fields["history"]
        elif len(listed) > HISTORIES_LISTED:
            chosen = str(self["history"].value())
            listed = list(unclaimed_histories().filter(pk=chosen)) if chosen.isdecimal() else []
            field.widget.choices = [("", field.empty_label), *((each.pk, each.handle) for each in listed)]
            field.help_text += " To choose one, find it under People and press “Invite its owner”."


class InviteManyForm(forms.Form):
    people = forms.CharField(
        help_text="One on each line: a name, then an email address, then the handle of an imported history "
        "if they have one. You can paste these columns from a spreadsheet.",
        max_length=100_000,
        strip=False,  # so that a line's number is the one that the lead sees
        widget=forms.Textarea({"placeholder": "Ada Byron, ada@example.org\nBen Okri, ben@example.org, p07"}),
    )
    coach = _coach_field()


class HandOverForm(forms.Form):
    coach = forms.ModelChoiceField(coaches(), empty_label="Choose…", label="Their new coach")

    def __init__(self, data: Any, *, former: User) -> None:
        super().__init__(data)
        field: Any = self.fields["coach"]
        field.queryset = coaches().exclude(pk=former.pk)


class AssignForm(forms.Form):
    coach = forms.ModelChoiceField(coaches(), required=False)


class LoginForm(forms.Form):
    """The new login of someone who accepts an invitation."""

    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 10 characters.",
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError("This address already has a login.")
        return email

    def new_user(self) -> User:
        user = User(name=self.cleaned_data["name"], email=self.cleaned_data["email"])
        user.set_password(self.cleaned_data["password"])
        return user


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
        note_change([member.pk])  # their date may be another now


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
