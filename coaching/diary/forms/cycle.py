from datetime import date
from typing import Any

from django import forms

from coaching.diary.services.cycle import LONGEST_PERIOD


def _day(label: str, **options: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


class PeriodDaysForm(forms.Form):
    first = _day("First day")
    last = _day("Last day, if you know it", required=False)

    def clean(self) -> None:
        first: date | None = self.cleaned_data.get("first")
        last = self.cleaned_data["last"] = self.cleaned_data.get("last") or first
        if first and last and not 0 <= (last - first).days < LONGEST_PERIOD:
            self.add_error("last", f"Give the first day or one after it, for at most {LONGEST_PERIOD} days.")


class ContraceptionForm(forms.Form):
    hormonal = forms.TypedChoiceField(
        label="Do you use hormonal contraception?",
        help_text="Such as the pill, a patch, a ring, an implant, an injection or a hormonal coil.",
        choices=[("yes", "Yes"), ("no", "No")],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
        error_messages={"required": "Choose yes or no."},
    )
    since = _day("If that has changed, since when?", required=False)
