from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.kinds import EVERYTHING, Kind
from devices.forms import label_with_unit
from devices.metrics import DISTANCES, EATEN, METRICS, all_metrics, tag_name
from devices.reading.header import column_key
from devices.selectors.imports import lacks_opt_in
from devices.units import Units

# Each value is a column name that a spreadsheet could have had.
OTHER_UNITS = {
    "caffeine_mg": [("caffeine_cups", "Coffee (cups)")],
    "weight_kg": [("weight_lb", "Weight (lb)")],
    EATEN: [("eaten_kj", "Calories eaten (kJ)")],
    "bedroom_temp_c": [("bedroom_temp_f", "Bedroom temperature (°F)")],
    "exercise_minutes": [("exercise_hours", "Exercise (h)")],
    "screen_minutes": [("screen_hours", "Screen time (h)")],
    "nap_minutes": [("nap_hours", "Naps (h)")],
    **{name: [(name.replace("_km", "_mi"), f"{METRICS[name].label} (mi)")] for name in DISTANCES},
}


class ColumnsForm(forms.Form):
    """Which metric each unknown column of a spreadsheet holds."""

    def __init__(
        self,
        data: Any,
        *,
        columns: list[dict[str, Any]],
        chosen: Mapping[str, str] | None,
        kinds: Kind = EVERYTHING,
    ) -> None:
        """Until anything is `chosen`, a column that bears a choice's own label starts with that choice."""
        super().__init__(data)
        self._chosen = chosen or {}
        self._headers = [column["name"] for column in columns]
        listed = []
        for name in (name for name in all_metrics() if not lacks_opt_in(name, kinds)):
            listed.append((name, label_with_unit(name, Units())))
            listed += OTHER_UNITS.get(name, ())
        labelled = {column_key(label): name for name, label in listed}
        for number, column in enumerate(columns):
            header = column["name"]
            self.fields[f"column_{number}"] = forms.ChoiceField(
                label=header,
                help_text=f"For example: {', '.join(column['samples'])}" if column["samples"] else "",
                required=False,
                initial=labelled.get(column_key(header), "") if chosen is None else chosen.get(header, ""),
                choices=[
                    ("", "Leave it out"),
                    ("date", "The date"),
                    ("time", "The date and time of a reading"),
                    ("member", "Whose row it is, in a file of several people"),
                    (tag_name(header), "A yes/no tag"),
                    *listed,
                ],
            )

    def mapping(self) -> dict[str, str]:
        """A column that the page did not yet show keeps what was chosen for it."""
        names = {
            header: self.cleaned_data[field] if field in self.data else self._chosen.get(header)
            for header, field in zip(self._headers, self.fields, strict=True)
        }
        return {header: name for header, name in names.items() if name}
