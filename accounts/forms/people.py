"""What a lead fills in to invite people, and to say who coaches whom."""

from typing import Any

from django import forms

from accounts.forms.fields import NameField
from accounts.models import Member, Role, User
from accounts.selectors import coaches, unclaimed_histories

HISTORIES_LISTED = 200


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
        help_text="It can be given only to the address that it was imported with.",
    )

    def __init__(self, data: Any, *, history: str) -> None:
        owner = unclaimed_histories().filter(pk=history).first() if history.isdecimal() else None
        super().__init__(data, initial={"history": history, "email": owner and owner.owner_email})
        field: Any = self.fields["history"]
        listed = list(unclaimed_histories()[: HISTORIES_LISTED + 1])
        if not (listed or self.is_bound):
            del self.fields["history"]
        elif len(listed) > HISTORIES_LISTED:
            field.help_text += " To choose one, find it under People and press “Invite its owner”."
            chosen = str(self["history"].value())
            listed = list(unclaimed_histories().filter(pk=chosen)) if chosen.isdecimal() else []
            field.widget.choices = [("", field.empty_label), *((each.pk, each.handle) for each in listed)]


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
