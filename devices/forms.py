from collections.abc import Mapping
from datetime import time
from typing import Any

from django import forms

from devices.metrics import METRICS, Unit, in_order, is_tag, metric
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


class CorrectionForm(forms.Form):
    """A field for each metric, in the member's units. An empty one changes nothing."""

    def __init__(self, data: Any, *, recorded: Mapping[str, float], units: Units) -> None:
        super().__init__(data)
        self._units = units
        for name in in_order(METRICS.keys() | recorded.keys()):
            self.fields[name] = self._field(name)
        self.recorded = [self[name] for name in self.fields if name in recorded]
        self.missing = [self[name] for name in self.fields if name not in recorded]

    def clean(self) -> None:
        if not self.errors and not self.values():
            raise forms.ValidationError("Fill in at least one value.")

    def values(self) -> dict[str, float]:
        """In the stored units."""
        values = {}
        for name, entered in self.cleaned_data.items():
            factor, offset, _ = self._units.scale(name)
            if isinstance(entered, time):
                values[name] = float(entered.hour * 60 + entered.minute)
            elif entered is not None:
                values[name] = (entered - offset) / factor
        return values

    def _field(self, name: str) -> forms.Field:
        entry, label = metric(name), label_with_unit(name, self._units)
        if is_tag(name):
            answers = [("", ""), (1, "Yes"), (0, "No")]
            return forms.TypedChoiceField(
                label=label, choices=answers, coerce=int, empty_value=None, required=False
            )
        if entry.unit is Unit.CLOCK:
            return forms.TimeField(label=label, required=False, widget=forms.TimeInput({"type": "time"}))
        factor, offset, _ = self._units.scale(name)
        low, high = (round(limit * factor + offset, 1) for limit in (entry.low, entry.high))
        return forms.FloatField(label=label, required=False, min_value=low, max_value=high)


def label_with_unit(name: str, units: Units) -> str:
    entry = metric(name)
    if entry.unit is Unit.SCALE:
        return f"{entry.label} ({entry.low:.0f} to {entry.high:.0f})"
    symbol = units.scale(name)[2]
    plain = entry.unit in (Unit.CLOCK, Unit.YES_NO) or symbol in entry.label.lower().split()
    return entry.label if plain else f"{entry.label} ({symbol})"
