"""For each kind of device: its setting, the one to give it tonight, and the calls from one to the other.

The approved advice is always for a cooler, drier or calmer room. So a thermostat, humidifier or light is only
ever turned down, and never switched on. Cairn calls none of Home Assistant's scenes, because a
scene cannot be read back or undone.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from devices.reading.entries import JsonObject
from devices.sources.home_assistant.client import Client

Setting = dict[str, Any]  # the part of a state that Cairn changes, or that shows a change by hand
ServiceCall = tuple[str, dict[str, Any]]  # a service and its fields


class Wish(NamedTuple):
    target: float  # the plan's, in °C or %
    limit: float  # the member's
    sound: str = ""


class LeftAlone(Exception):
    """The message tells the member why."""


class Driver(ABC):
    rounding: float  # how far from what it is given a device may land
    drift: float  # a smaller change than this was not made by hand

    def read(self, client: Client, entity: str) -> JsonObject | None:
        return client.state(entity)

    @abstractmethod
    def setting(self, state: JsonObject) -> Setting: ...

    @abstractmethod
    def wanted(self, state: JsonObject, wish: Wish) -> Setting: ...

    @abstractmethod
    def calls(self, now: Setting, wanted: Setting) -> Iterator[ServiceCall]: ...

    @abstractmethod
    def words(self, setting: Setting) -> str: ...

    def shows(self, now: Setting, wanted: Setting) -> bool:
        return _agrees(now, wanted, self.rounding)

    def moved(self, now: Setting, before: Setting, wanted: Setting) -> bool:
        """Whether any part of a command has taken effect, if only roughly: devices round and convert."""
        changed = (name for name in wanted if now.get(name) != before.get(name))
        return any(_agrees(now, {name: wanted[name]}, 2 * self.rounding) for name in changed)

    def untouched(self, now: Setting, left: Setting) -> bool:
        """Whether it is as Cairn left it."""
        return _agrees(now, left, self.drift)

    def may_go_on(self, now: Setting, wanted: Setting) -> bool:
        """Whether the calls so far have made the next one safe."""
        return True


class Thermostat(Driver):
    rounding, drift = 0.55, 0.25

    def read(self, client: Client, entity: str) -> JsonObject | None:
        state = client.state(entity)
        return state and state | {"unit": client.temperature_unit()}

    def setting(self, state: JsonObject) -> Setting:
        ends = _numbers(state, "target_temp_low", "target_temp_high")
        single = _numbers(state, "temperature")
        takes_range = len(ends) == 2 and (state["state"] == "heat_cool" or not single)
        return {"state": str(state["state"]), "unit": state["unit"]} | (ends if takes_range else single)

    def wanted(self, state: JsonObject, wish: Wish) -> Setting:
        now = self.setting(state)
        if now["state"] not in ("heat", "cool", "heat_cool", "auto"):
            raise LeftAlone("It was not heating or cooling, and Cairn does not switch it on.")
        if state.get("preset_mode") == "away":
            raise LeftAlone("It was set to away.")
        factor, offset, step, gap = (1.8, 32, 1, 4) if now["unit"] == "°F" else (1, 0, 0.5, 2)
        lowest = max(wish.limit * factor + offset, state.get("min_temp") or 0)
        target = _stepped(
            wish.target * factor + offset, lowest, max(state.get("target_temp_step") or 0, step)
        )
        if "temperature" in now:
            return now | {"temperature": min(now["temperature"], target)}
        if "target_temp_low" not in now:
            raise LeftAlone("It had no temperature to set in its present mode.")
        # It heats up to the low end and cools down to the high end, and needs a gap between them.
        low = min(now["target_temp_low"], target)
        high = min(now["target_temp_high"], max(target, low + gap))
        return now | {"target_temp_low": low, "target_temp_high": high}

    def calls(self, now: Setting, wanted: Setting) -> Iterator[ServiceCall]:
        yield "climate/set_temperature", {name: value for name, value in wanted.items() if "temp" in name}

    def words(self, setting: Setting) -> str:
        degrees = sorted(value for name, value in setting.items() if "temp" in name)
        return f"{'–'.join(f'{each:g}' for each in degrees)} {setting['unit']}" if degrees else "off"


class Humidifier(Driver):
    """A lower target makes a dehumidifier dry more, and a humidifier add less. Both suit the advice."""

    rounding, drift = 2.5, 0.5

    def setting(self, state: JsonObject) -> Setting:
        return {"state": str(state["state"])} | _numbers(state, "humidity")

    def wanted(self, state: JsonObject, wish: Wish) -> Setting:
        now = self.setting(state)
        if now["state"] != "on" or "humidity" not in now:
            raise LeftAlone("It was not running to a target, and Cairn does not switch it on.")
        lowest = max(wish.limit, state.get("min_humidity") or 0)
        target = _stepped(wish.target, lowest, max(state.get("target_humidity_step") or 0, 1))
        return now | {"humidity": min(now["humidity"], target)}

    def calls(self, now: Setting, wanted: Setting) -> Iterator[ServiceCall]:
        yield "humidifier/set_humidity", {"humidity": round(wanted["humidity"])}

    def words(self, setting: Setting) -> str:
        return f"{setting['humidity']:g}% humidity" if "humidity" in setting else "off"


class Light(Driver):
    rounding = drift = 3  # of 255

    def setting(self, state: JsonObject) -> Setting:
        return {"state": str(state["state"])} | _numbers(state, "brightness")

    def wanted(self, state: JsonObject, wish: Wish) -> Setting:
        now = self.setting(state)
        if now["state"] != "on":
            raise LeftAlone("It was off, and Cairn does not switch it on.")
        if "brightness" not in now:
            raise LeftAlone("It cannot be dimmed.")
        return now | {"brightness": min(now["brightness"], float(round(wish.limit * 2.55)))}

    def calls(self, now: Setting, wanted: Setting) -> Iterator[ServiceCall]:
        yield "light/turn_on", {"brightness": round(wanted["brightness"])}

    def words(self, setting: Setting) -> str:
        return f"{setting['brightness'] / 255:.0%} brightness" if "brightness" in setting else "off"


class Speaker(Driver):
    rounding = drift = 0.015

    def setting(self, state: JsonObject) -> Setting:
        playing = state["state"] in ("playing", "buffering")
        sound = {"sound": str(state.get("media_content_id"))} if playing else {}
        return {"playing": playing} | sound | _numbers(state, "volume_level")

    def wanted(self, state: JsonObject, wish: Wish) -> Setting:
        if self.setting(state)["playing"]:
            raise LeftAlone("It was already playing something.")
        return {"playing": True, "sound": wish.sound, "volume_level": wish.limit / 100}

    def calls(self, now: Setting, wanted: Setting) -> Iterator[ServiceCall]:
        """In this order, so that the sound is never loud."""
        if now["playing"]:
            yield "media_player/media_stop", {}
        if "volume_level" in wanted:
            yield "media_player/volume_set", {"volume_level": wanted["volume_level"]}
        if wanted["playing"]:
            yield (
                "media_player/play_media",
                {"media_content_id": wanted["sound"], "media_content_type": "music"},
            )

    def may_go_on(self, now: Setting, wanted: Setting) -> bool:
        if wanted["playing"]:
            return bool(now.get("volume_level", 0) <= wanted["volume_level"] + 2 * self.rounding)
        return not now["playing"]

    def words(self, setting: Setting) -> str:
        volume = f" at {setting['volume_level']:.0%} volume" if "volume_level" in setting else ""
        return f"playing{volume}" if setting["playing"] else "silent"

    def shows(self, now: Setting, wanted: Setting) -> bool:
        """A speaker gives the sound a name of its own, and tells no volume once it is off."""
        unseen = {} if now["playing"] else wanted
        return super().shows(unseen | now | {"sound": wanted.get("sound")}, wanted)

    def untouched(self, now: Setting, left: Setting) -> bool:
        """The sound may have come to its end."""
        ended = left | now | {"playing": left["playing"]}
        return super().untouched(now if now["playing"] else ended, left)


DRIVERS = {"thermostat": Thermostat(), "humidifier": Humidifier(), "light": Light(), "speaker": Speaker()}


def _agrees(now: Setting, other: Setting, tolerance: float) -> bool:
    return all(
        abs(now.get(name, math.inf) - value) <= tolerance
        if isinstance(value, float)
        else now.get(name) == value
        for name, value in other.items()
    )


def _numbers(state: JsonObject, *names: str) -> Setting:
    return {name: float(state[name]) for name in names if state.get(name) is not None}


def _stepped(target: float, lowest: float, step: float) -> float:
    """The nearest value that the device takes, but never one under the lowest."""
    return float(max(round(target / step), math.ceil(round(lowest / step, 6))) * step)
