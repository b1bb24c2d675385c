"""Home Assistant's REST API. Every way of failing is a VendorError, and nothing is tried again here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

import orjson

from devices.reading.entries import JsonObject
from devices.reading.vendors import Unauthorised, VendorError, reading_reply
from devices.sources.home_assistant.addresses import Address, Allowed
from devices.sources.home_assistant.exchange import exchange

NO_STATE = ("unavailable", "unknown")
MOST_CHOICES = 500  # of each use
# What each entity can be used for, by its domain and, for a sensor, its device class.
_SENSORS = {"temperature": "bedroom_temp_c", "humidity": "bedroom_humidity_pct"}
_APPLIANCES = {
    "climate": "thermostat",
    "humidifier": "humidifier",
    "light": "light",
    "media_player": "speaker",
}
_ENTITY_ID = re.compile(r"([a-z_]{1,30})\.[a-z0-9_]{1,220}")


class Missing(VendorError):
    """HTTP 404."""


class CommandRejected(VendorError):
    """Home Assistant's own answer to a command that it cannot carry out. Asking again would not help."""


@dataclass(frozen=True)
class Client:
    address: Address
    token: str = field(repr=False)
    allowed: Allowed

    def entities(self) -> dict[str, dict[str, str]]:
        """Names by id, for each use. Nothing else about the home is kept."""
        found: dict[str, dict[str, str]] = {}
        with reading_reply():
            for state in self._call("/api/states"):
                entity, attributes = state["entity_id"], state["attributes"]
                domain = match[1] if (match := _ENTITY_ID.fullmatch(entity)) else ""
                sensor = _SENSORS.get(attributes.get("device_class")) if domain == "sensor" else None
                use, name = sensor or _APPLIANCES.get(domain), str(attributes.get("friendly_name") or entity)
                if use and len(found.setdefault(use, {})) < MOST_CHOICES:
                    found[use][entity] = name.replace("\0", "")[:100]
        return found

    def state(self, entity: str) -> JsonObject | None:
        """None if the entity is gone or offline."""
        with reading_reply():
            try:
                found = self._call(f"/api/states/{entity}")
            except Missing:
                return None
            return None if found["state"] in NO_STATE else {**found["attributes"], "state": found["state"]}

    def temperature_unit(self) -> str:
        """A thermostat's numbers are in this, and its state does not say so."""
        with reading_reply():
            return {"°C": "°C", "°F": "°F"}[self._call("/api/config")["unit_system"]["temperature"]]

    def history(self, entity: str, start: datetime, end: datetime) -> list[JsonObject]:
        """The state at the start, then each change. Asked for in full, so that each names its unit."""
        query = urlencode({"filter_entity_id": entity, "end_time": end.isoformat()})
        with reading_reply():
            try:
                lists = self._call(f"/api/history/period/{start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}?{query}")
            except Missing:
                raise VendorError("keeps no history. Turn on its History integration.") from None
            return [{**state} for states in lists for state in states]

    def command(self, service: str, entity: str, fields: Mapping[str, Any]) -> None:
        """Success says nothing: a device that is gone or offline gives it too. Read the state back."""
        with reading_reply():
            self._call(f"/api/services/{service}", orjson.dumps({"entity_id": entity, **fields}))

    def _call(self, path: str, body: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        status, content = exchange(self.address, self.allowed, path, headers, body)
        if status == 401:
            raise Unauthorised("did not accept the token. Make a new one, and connect again.")
        if status == 404:
            raise Missing("is not what answers at that address.")
        if status == 429:
            raise VendorError("asked Cairn to slow down.")
        if 300 <= status < 400:
            raise VendorError(
                "redirected Cairn, which follows no redirect. Give the address that it leads to."
            )
        if status != 200:
            raise (CommandRejected if status in (400, 500) else VendorError)(
                f"{'refused' if status < 500 else 'had a problem with'} the request (HTTP {status})."
            )
        return orjson.loads(content)
