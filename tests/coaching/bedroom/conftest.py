import pytest
import time_machine

from devices.connections.home import connect_home
from devices.models.home import AllowedHost
from devices.sources.home_assistant.addresses import parse
from tests.coaching.bedroom.bedroom import Bedroom, berlin
from tests.coaching.bedroom.stand_in import TOKEN, StandIn, serving


@pytest.fixture
def clock():
    with time_machine.travel(berlin("12:00")) as traveller:
        yield traveller


@pytest.fixture
def hass():
    with serving(StandIn()) as home:
        home.put("sensor.warmth", "20", device_class="temperature", friendly_name="<b>Warmth")
        home.put("sensor.damp", "50", device_class="humidity")
        home.put("climate.bed", "heat", temperature=21, min_temp=7, max_temp=35, friendly_name="Radiator")
        home.put("humidifier.bed", "on", humidity=60, min_humidity=0, device_class="dehumidifier")
        home.put("light.bed", "on", brightness=200)
        home.put("media_player.bed", "idle", volume_level=0.7)
        home.put("lock.front_door", "locked")
        home.address = f"http://127.0.0.1:{home.port}"
        yield home


@pytest.fixture
def room(clock, practice, hass):
    AllowedHost.objects.create(host="127.0.0.1", port=hass.port)
    connect_home(member=practice.member, address=parse(hass.address), token=TOKEN)
    return Bedroom(practice, clock)


@pytest.fixture
def cool(room):
    """18 °C is approved, and the thermostat may go down to 17."""
    room.advice = room.advise("bedroom_temp", 18)
    room.member.home.opt_ins.create(appliance="thermostat", entity="climate.bed", name="Radiator", limit=17)
    return room
