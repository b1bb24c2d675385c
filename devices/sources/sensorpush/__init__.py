"""SensorPush, a room sensor. Its CSV is in local time, and names the unit of temperature in the header."""

from collections.abc import Iterator

from devices.events import Event
from devices.reading.header import having
from devices.reading.layouts import Layouts
from devices.reading.row_events import readings
from devices.reading.source import Context, Source
from devices.reading.table import Table

TEMPERATURE = ("Temperature (°C)", "Temperature (°F)")
HUMIDITY = "Relative Humidity (%)"


def _read(table: Table, context: Context) -> Iterator[Event]:
    return readings(
        table.column("Timestamp").moments(context.timezone),
        bedroom_temp_c=table.column(*TEMPERATURE).values("bedroom_temp_c"),
        bedroom_humidity_pct=table.column(HUMIDITY).values("bedroom_humidity_pct"),
    )


_LAYOUTS = Layouts({having("Timestamp", TEMPERATURE, HUMIDITY): _read}, in_parts=True)

SOURCE = Source(
    name="sensorpush",
    label="SensorPush",
    how_to="In the app, open the sensor in your bedroom, and export its data as CSV.",
    rank=70,
    metrics=frozenset({"bedroom_temp_c", "bedroom_humidity_pct"}),
    claims=_LAYOUTS.claims,
    read=_LAYOUTS.read,
)
