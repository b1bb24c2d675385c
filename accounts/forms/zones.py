from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from accounts.services.zones import ALWAYS

EARLIEST = date(1990, 1, 1)


def zone_label(name: str) -> str:
    return name.replace("_", " ")


@cache
def zone_choices() -> list[tuple[str, str]]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return [("", "Choose…"), *((name, zone_label(name)) for name in names)]


class MoveForm(forms.Form):
    zone = forms.ChoiceField(label="Time zone", choices=zone_choices)
    since = forms.DateField(
        label="The day you arrived",
        required=False,
        widget=forms.DateInput(attrs={"type": "date"}),
        help_text="Empty means just now. This replaces any later change, so add past trips oldest first.",
    )
    always = forms.BooleanField(required=False, label="I have always been in this zone")

    def clean(self) -> dict[str, Any]:
        answers = self.cleaned_data
        if answers.get("since") and answers["always"]:
            self.add_error("since", "Give a day or tick the box below, not both.")
        elif (answers.get("since") or EARLIEST) < EARLIEST:
            self.add_error("since", "Please check the year.")
        elif answers["always"]:
            answers["since"] = ALWAYS
        return answers
