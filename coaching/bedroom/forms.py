import math
from typing import Any

from django import forms
from django.core.validators import RegexValidator

from coaching.bedroom.models import Appliance, OptIn
from devices.metrics import metric
from devices.models.home import Home
from devices.selectors import units_of
from devices.sources.home_assistant import SOURCE
from devices.sources.home_assistant.addresses import Address, parse

# The limit's label, its range and its first value, in stored units. The floors are those of the levers.
_LIMITS: dict[str, tuple[str, int, int, int]] = {
    Appliance.THERMOSTAT: ("Never set it below", 16, 26, 18),
    Appliance.HUMIDIFIER: ("Never set it below", 30, 70, 40),
    Appliance.LIGHT: ("Dim it to", 1, 80, 20),
    Appliance.SPEAKER: ("Volume", 1, 60, 15),
}


class AddressForm(forms.Form):
    address = forms.CharField(
        max_length=280, widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none"})
    )

    def clean_address(self) -> Address:
        try:
            return parse(self.cleaned_data["address"])
        except ValueError:
            raise forms.ValidationError(
                "Give an address that starts with https:// or http://, with no name or password in it."
            ) from None


class ConnectForm(AddressForm):
    token = forms.CharField(
        label="Long-lived access token",
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        validators=[RegexValidator(r"\A[!-~]+\Z", "Paste the whole token, with nothing else.")],
    )


class SensorsForm(forms.Form):
    def __init__(self, home: Home, data: Any = None) -> None:
        super().__init__(data, initial=home.sensors)
        for name in sorted(SOURCE.metrics, reverse=True):
            choices = [("", "None"), *_choices(home, name, home.sensors.get(name))]
            self.fields[name] = forms.ChoiceField(label=metric(name).label, choices=choices, required=False)

    @property
    def chosen(self) -> dict[str, str]:
        return {name: entity for name, entity in self.cleaned_data.items() if entity}


class OptInForm(forms.Form):
    """The limit is shown and typed in the member's units."""

    def __init__(self, home: Home, appliance: str, data: Any = None) -> None:
        super().__init__(data, prefix=appliance)
        self.home, self.appliance = home, Appliance(appliance)
        self.opt_in = opt_in = home.opt_ins.filter(appliance=appliance).first()
        scale = (1.0, 0.0, "%")
        if appliance == Appliance.THERMOSTAT:
            scale = units_of(home.member).scale("bedroom_temp_c")
        self._factor, self._offset, symbol = scale
        label, low, high, usual = _LIMITS[appliance]
        self.devices = _choices(home, appliance, opt_in.entity if opt_in else None)
        self.fields["entity"] = forms.ChoiceField(label="Device", choices=[("", "Choose one"), *self.devices])
        self.fields["limit"] = forms.FloatField(
            label=f"{label} ({symbol})",
            min_value=math.ceil(self._shown(low)),
            max_value=math.floor(self._shown(high)),
        )
        if appliance == Appliance.SPEAKER:
            self.fields["sound"] = forms.CharField(
                max_length=500,
                help_text="A link, or a media ID such as media-source://media_source/local/rain.mp3",
            )
        self.initial = {"limit": round(self._shown(usual))}
        if opt_in:
            limit = f"{self._shown(opt_in.limit):g}"
            self.initial = {"entity": opt_in.entity, "limit": limit, "sound": opt_in.sound}

    def save(self) -> None:
        chosen = self.cleaned_data
        stored = {
            "name": self.home.entities.get(self.appliance, {}).get(chosen["entity"], chosen["entity"][:100]),
            "limit": (chosen["limit"] - self._offset) / self._factor,
        }
        OptIn.objects.update_or_create(home=self.home, appliance=self.appliance, defaults=chosen | stored)

    def _shown(self, stored: float) -> float:
        return stored * self._factor + self._offset


def _choices(home: Home, use: str, chosen: str | None) -> list[tuple[str, str]]:
    """Names repeat, so each has its id. A choice that has gone stays on the list, and says so."""
    names = ({chosen: "No longer there"} if chosen else {}) | home.entities.get(use, {})
    return sorted(
        ((entity, f"{name} ({entity})") for entity, name in names.items()), key=lambda pair: pair[1]
    )
