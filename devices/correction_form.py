"""The form on which a member corrects a day."""

import re
from collections.abc import Mapping
from datetime import time
from typing import Any

from django import forms

from devices.clocks import clock_of, minutes_of
from devices.forms import label_with_unit
from devices.merging.possible import ASLEEP, BED, IN_BED, WAKE, clash, span_of
from devices.metrics import Unit, all_metrics, in_order, metric
from devices.reading.lengths import minutes_in
from devices.sources import OWN
from devices.units import Units, duration_text

LONGEST_NIGHT = 18 * 60
IN_HOURS = (ASLEEP, IN_BED, "time_awake_minutes")  # nobody means 7 minutes by a 7 here
IN_MINUTES = ("sleep_latency_minutes", "awake_minutes")  # nor 7 hours here
MOST_HOURS = 9  # for any other length, a bare number up to this may be hours or minutes


class LengthField(forms.CharField):
    """Minutes, typed as the pages write them or in any other usual way."""

    def __init__(self, name: str) -> None:
        super().__init__(label=metric(name).label, required=False, max_length=40)
        self._name, self.validators = name, []

    def to_python(self, value: Any) -> Any:
        if not (text := super().to_python(value)):
            return None
        bare = re.fullmatch(r"\d+([.,]\d+)?", text)
        minutes = self._of_bare(float(text.replace(",", "."))) if bare else minutes_in(text)
        if minutes is None:
            raise forms.ValidationError("Write a length with its unit, such as 1 h 30 min or 45 min.")
        if not metric(self._name).allows(minutes):
            raise forms.ValidationError(
                f"The most that it can be is {duration_text(metric(self._name).high)}."
            )
        return minutes

    def _of_bare(self, number: float) -> float | None:
        if self._name in IN_HOURS:
            return number * 60 if number <= 24 else number
        unsure = number % 1 or self._name not in IN_MINUTES
        return None if 0 < number <= MOST_HOURS and unsure else number


class CorrectionForm(forms.Form):
    """A field for each metric, with its present value in the member's units. Only a changed one is saved."""

    def __init__(
        self, data: Any, *, recorded: Mapping[str, float], sources: Mapping[str, str], units: Units
    ) -> None:
        super().__init__(data)
        self._units, self._present, self._sources = units, recorded, sources
        for name in in_order(all_metrics().keys() | recorded.keys()):
            self.fields[name] = self._field(name)
            if name in recorded:
                self.initial[name] = self._as_typed(name, recorded[name])
        self.recorded = [self[name] for name in self.fields if name in recorded]
        self.missing = [self[name] for name in self.fields if name not in recorded]
        # What the page showed comes back with it, so that a stale page cannot undo what has synced since.
        self.shown = {
            name: self.data.get(f"shown-{name}", self.initial.get(name, "")) for name in self.fields
        }

    def clean(self) -> None:
        for name, entered in list(self.cleaned_data.items()):
            if entered is None and name in self.data and self.data.get(f"shown-{name}"):
                self.add_error(name, "A value cannot be removed. Give the right one, or exclude the day.")
        if self.errors:
            return
        if not (typed := self.values()):
            raise forms.ValidationError("Change at least one value.")
        self._check_the_night(typed)

    def values(self) -> dict[str, float]:
        """Those that were changed, in the stored units."""
        values = {}
        for name, entered in self.cleaned_data.items():
            if entered is not None and self._is_changed(name, entered):
                factor, offset, _ = self._units.scale(name)
                values[name] = (
                    minutes_of(entered) if isinstance(entered, time) else (entered - offset) / factor
                )
        return values

    def _is_changed(self, name: str, entered: object) -> bool:
        try:
            return bool(entered != self.fields[name].clean(self.shown[name]))
        except forms.ValidationError:
            return True

    def _check_the_night(self, typed: Mapping[str, float]) -> None:
        """A device's value gives way to the member's. Their own must agree with each other."""
        new_times = BED in typed or WAKE in typed
        if (
            new_times
            and (span := span_of({**self._present, **typed})) is not None
            and not 0 < span <= LONGEST_NIGHT
        ):
            raise forms.ValidationError(
                f"That makes a night of {duration_text(span or 1440)}. Check the bedtime and the wake time."
            )
        earlier = [name for name in (BED, WAKE, ASLEEP) if self._sources.get(name) == OWN]
        own = {name: self._present[name] for name in earlier if name != ASLEEP or not new_times}
        if names := clash({**own, **typed}):
            labels = ", ".join(metric(name).label for name in names if name in own or name in typed)
            raise forms.ValidationError(f"These cannot all be true of one night: {labels}.")

    def _as_typed(self, name: str, value: float) -> str:
        entry = metric(name)
        if entry.unit is Unit.CLOCK:
            return f"{clock_of(value):%H:%M}"
        if entry.unit is Unit.MINUTES:
            return duration_text(value)
        factor, offset, _ = self._units.scale(name)
        return f"{value * factor + offset:z.{entry.decimals}f}".removesuffix(".0")

    def _field(self, name: str) -> forms.Field:
        entry, label = metric(name), label_with_unit(name, self._units)
        if entry.unit is Unit.YES_NO:
            answers = [("", ""), (1, "Yes"), (0, "No")]
            return forms.TypedChoiceField(
                label=label, choices=answers, coerce=int, empty_value=None, required=False
            )
        if entry.unit is Unit.CLOCK:
            return forms.TimeField(label=label, required=False, widget=forms.TimeInput({"type": "time"}))
        if entry.unit is Unit.MINUTES:
            return LengthField(name)
        factor, offset, _ = self._units.scale(name)
        low, high = (round(limit * factor + offset, 1) for limit in (entry.low, entry.high))
        return forms.FloatField(label=label, required=False, min_value=low, max_value=high)
