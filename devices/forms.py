from typing import Any

from django import forms

from devices.metrics import Unit, metric
from devices.units import Units

SPANS = {30: "Month", 90: "3 months", 365: "Year"}


class PeriodForm(forms.Form):
    days = forms.TypedChoiceField(choices=SPANS.items(), coerce=int, required=False)
    until = forms.DateField(required=False)
    metric = forms.CharField(required=False)

    def asked(self) -> dict[str, Any]:
        return self.cleaned_data if self.is_valid() else {}


class KeysForm(forms.Form):
    client_id = forms.CharField(
        label="Client ID", max_length=300, widget=forms.TextInput({"autocomplete": "off"})
    )
    client_secret = forms.CharField(
        max_length=300,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is stored encrypted, and never shown again.",
    )


def label_with_unit(name: str, units: Units) -> str:
    entry = metric(name)
    if entry.unit is Unit.SCALE:
        return f"{entry.label} ({entry.low:.0f} to {entry.high:.0f})"
    symbol = units.scale(name)[2]
    plain = entry.unit in (Unit.CLOCK, Unit.YES_NO) or symbol in entry.label.lower().split()
    return entry.label if plain else f"{entry.label} ({symbol})"
