from datetime import date

from django import forms

from accounts.forms.fields import date_field
from coaching.diary.services.cycle import LONGEST_PERIOD


class PeriodDaysForm(forms.Form):
    first = date_field("First day")
    last = date_field("Last day, if you know it", required=False)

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
    since = date_field("If that has changed, since when?", required=False)
