from datetime import datetime

import pytest

from coaching.advice.services.sending import withdraw, write_own
from coaching.bedroom.services.sweep import run_bedrooms
from devices.sources.home_assistant.client import Client
from insights.catalogue.guidelines import GUIDELINES
from tests.coaching.bedroom.bedroom import Bedroom
from tests.coaching.bedroom.stand_in import BROKEN, TOKEN, sent
from tests.devices.connections.stand_in import Reply


def on_commands(hass, reply, service=""):
    hass.fault = lambda method, path: reply if method == "POST" and path.endswith(service) else None


@pytest.mark.parametrize("arrived", [True, False])
def test_a_worker_that_dies_in_the_morning_still_puts_it_back_once(cool, hass, monkeypatch, arrived):
    def die(*call, send=Client.command):
        if arrived:
            send(*call)
        raise SystemExit

    cool.sweep("22:00")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Client, "command", die)
        cool.morning()
    cool.sweep("07:04", 30)
    assert sent(hass) == [18, 21] and cool.logged().stage == "over"


@pytest.mark.parametrize(("reply", "commands"), [(Reply("", 502), [18, 21]), (BROKEN, [18])])
def test_an_undoing_that_got_lost_is_sent_again_but_not_one_that_was_refused(cool, hass, reply, commands):
    cool.sweep("22:00")
    on_commands(hass, reply)
    cool.morning()
    on_commands(hass, None)
    cool.sweep("07:16", 30)
    assert sent(hass) == commands and cool.logged().stage == "over"


def test_a_device_that_lands_beside_the_target_is_put_back(cool, hass):
    """One that works in whole °C takes 65 °F as 18 °C, which shows as 64 °F."""
    hass.unit, hass.deaf = "°F", True
    hass.put("climate.bed", temperature=70, min_temp=45, max_temp=95)
    cool.member.home.opt_ins.update(limit=18.3)
    cool.sweep("22:00")
    hass.put("climate.bed", temperature=64)
    hass.deaf = False
    cool.sweep("22:16")
    cool.morning()
    assert sent(hass) == [65, 70] and "shows 64 °F" in cool.logged().evening


def test_a_device_that_is_polled_every_five_minutes_is_put_back(cool, hass):
    hass.deaf = True
    cool.sweep("22:00")
    cool.sweep("22:04")
    hass.put("climate.bed", temperature=18)
    cool.sweep("22:05")
    cool.morning()
    assert sent(hass) == [18, 21]


def test_a_mode_changed_by_hand_before_the_reading_back_stands(cool, hass):
    hass.deaf = True
    cool.sweep("22:00")
    hass.put("climate.bed", "cool", temperature=18)
    cool.sweep("22:16")
    cool.morning()
    assert sent(hass) == [18] and "changed since" in cool.logged().morning


def test_two_members_in_one_bedroom_wake_to_their_own_setting(cool, hass, clock):
    partner = Bedroom(cool.practice, clock)
    partner.member = cool.practice.other_member
    assert "Home Assistant is connected" in partner.connect(hass.address, TOKEN).text
    partner.advise("bedroom_temp", 16)
    cool.sweep("22:00")
    partner.allow("thermostat", entity="climate.bed", limit=16)
    cool.sweep("22:05")
    cool.morning()
    assert sent(hass) == [18, 21] and partner.logged().outcome == "left"


@pytest.mark.parametrize(
    ("evening", "morning"),
    [
        ("2027-03-27T22:00+01:00", "2027-03-28T07:00+02:00"),
        ("2026-10-24T22:00+02:00", "2026-10-25T07:00+01:00"),
    ],
)
def test_morning_is_by_the_clock_when_the_clocks_change(cool, hass, clock, evening, morning):
    for at, commands in ((evening, [18]), (morning.replace("07:00", "06:59"), [18]), (morning, [18, 21])):
        clock.move_to(datetime.fromisoformat(at))
        run_bedrooms()
        assert sent(hass) == commands


@pytest.fixture
def rain(room, monkeypatch):
    monkeypatch.setattr("coaching.bedroom.services.commands.PAUSES", (0, 0))
    room.allow("speaker", entity="media_player.bed", limit=10, sound="rain")
    return room


def test_a_speaker_that_stays_loud_is_not_played(rain, hass):
    rain.advise("stress", 2)
    on_commands(hass, Reply([]), "volume_set")
    rain.sweep("22:30")
    rain.sweep("22:46")
    assert hass.states["media_player.bed"]["state"] == "idle" and rain.logged("speaker").outcome == "failed"


def test_a_speaker_that_plays_on_is_not_turned_up(rain, hass):
    rain.advise("stress", 2)
    rain.sweep("22:30")
    on_commands(hass, Reply([]), "media_stop")
    rain.morning()
    assert hass.shows("media_player.bed", "volume_level") == 0.1


def test_a_rule_on_stressful_days_winds_the_room_down(rain):
    rain.advise("tag:stressful_day", 0)
    rain.sweep("22:30")
    assert rain.logged("speaker").outcome == "done"


@pytest.mark.parametrize(
    ("key", "stands", "state"),
    [("wind_down", True, "playing"), ("wind_down", False, "idle"), ("seven_hours", True, "idle")],
)
def test_so_does_the_general_advice_to_wind_down(rain, hass, key, stands, state):
    guideline, coach = GUIDELINES[key], rain.practice.coach
    words = {name: getattr(guideline, name) for name in ("title", "text", "action")}
    advice = write_own(member=rain.member, coach=coach, guideline=guideline, **words)
    if not stands:
        withdraw(recommendation=advice, coach=coach)
    rain.sweep("22:29")
    assert hass.commands == []
    rain.sweep("22:30")
    assert hass.states["media_player.bed"]["state"] == state
