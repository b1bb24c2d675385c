"""Cairn against the real Home Assistant. It runs only when named.

Home Assistant needs Python 3.13, and looks for the internet as it starts, so give it only loopback:

    python3.13 -m venv ../hass && ../hass/bin/pip install homeassistant==2025.4.4
    HASS_PYTHON=../hass/bin/python unshare -rn \\
        sh -c 'ip link set lo up && pytest tests/coaching/bedroom/real_trial.py'
"""

import os
import subprocess
import time
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.utils import timezone

from devices.connections.home import client_for
from devices.connections.home_sync import sync_homes
from devices.records import Record, points_of
from tests.coaching.bedroom.bedroom import Bedroom

PORT = 8123


@pytest.fixture(scope="module", params=["metric", "us_customary"])
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    command = [os.environ["HASS_PYTHON"], Path(__file__).with_name("real_program.py"), folder, str(PORT)]
    with subprocess.Popen(
        [*command, request.param], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as process:
        process.token, process.fahrenheit = process.stdout.readline().strip(), request.param != "metric"
        assert process.token
        yield process


@pytest.fixture
def room(program, clock, practice):
    room = Bedroom(practice, clock)
    assert "did not accept the token" in room.connect(f"http://127.0.0.1:{PORT}", "wrong").text
    assert "Home Assistant is connected" in room.connect(f"http://127.0.0.1:{PORT}", program.token).text
    room.client = client_for(room.member.home)
    return room


@pytest.mark.parametrize(
    ("entity", "celsius", "fahrenheit"),
    [("climate.hvac", "18 °C", "64 °F"), ("climate.ecobee", "18–20 °C", "64–68 °F")],
)
def test_a_thermostat_is_set_and_put_back(room, program, entity, celsius, fahrenheit):
    before = room.client.state(entity)
    room.advise("bedroom_temp", 18)
    room.allow("thermostat", entity=entity, limit=17)
    room.sweep("22:00")
    assert room.logged().evening.endswith(f"to {fahrenheit if program.fahrenheit else celsius}.")
    assert room.client.state(entity) != before
    room.morning()
    assert room.client.state(entity) == before and "Put back" in room.logged().morning


def test_a_change_by_hand_stands_and_a_thermostat_that_is_off_stays_off(room):
    room.advise("bedroom_temp", 18)
    room.allow("thermostat", entity="climate.heatpump", limit=17)
    room.sweep("22:00")
    room.client.command("climate/set_hvac_mode", "climate.heatpump", {"hvac_mode": "off"})
    room.morning()
    assert "changed since" in room.logged().morning
    room.sweep("22:00", 30)
    assert room.logged().outcome == "left" and room.client.state("climate.heatpump")["state"] == "off"


@pytest.mark.parametrize("entity", ["humidifier.humidifier", "humidifier.dehumidifier"])
def test_the_air_is_set_and_put_back(room, entity):
    before = room.client.state(entity)
    room.advise("bedroom_humidity", 45)
    room.allow("humidifier", entity=entity, limit=40)
    room.sweep("22:00")
    assert room.client.state(entity)["humidity"] == 45
    room.morning()
    assert room.client.state(entity)["humidity"] == pytest.approx(before["humidity"], abs=0.5)


def test_the_wind_down_scene(room):
    light, speaker = "light.ceiling_lights", "media_player.bedroom"
    room.client.command("media_player/media_pause", speaker, {})
    room.advise("stress", 2)
    room.allow("light", entity=light, limit=20)
    room.allow("speaker", entity=speaker, limit=10, sound="rain")
    room.sweep("22:30")
    assert (room.client.state(light)["brightness"], room.client.state(speaker)["volume_level"]) == (51, 0.1)
    # The demo speaker loads a sound without starting it.
    assert room.client.state(speaker)["media_content_id"] == "rain"
    assert room.logged("speaker").outcome == "under_way"
    room.client.command("media_player/media_play", speaker, {})
    room.sweep("22:31")
    assert room.logged("speaker").outcome == "done"
    room.morning()
    assert room.client.state(light)["brightness"] == 180
    assert room.logged("speaker").morning == "Put back to silent."


def test_history_is_read(program, practice):
    """Readings are 5 minutes apart, so Cairn's clock is put forward to see the latest state."""
    for state in ("70", "unavailable", "68"):
        print("sensor.bedroom", state, "°F", file=program.stdin)
        time.sleep(0.5)
    with time_machine.travel(timezone.now() + timedelta(minutes=6)) as clock:
        room = Bedroom(practice, clock)
        room.connect(f"http://127.0.0.1:{PORT}", program.token)
        room.post(
            "home_sensors", bedroom_temp_c="sensor.bedroom", bedroom_humidity_pct="sensor.outside_humidity"
        )
        sync_homes()
    assert room.member.connections.get().error == ""
    rows = room.member.connections.get().batch.events.values_list("source", "key", "date", "data")
    assert {point.value for row in rows for point in points_of(Record(*row))} == {20, 54}
