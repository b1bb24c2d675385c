import pytest
from django.urls import reverse

from accounts.models import User
from accounts.services.members import archive
from coaching.advice.services.sending import withdraw
from coaching.bedroom.models import Command
from coaching.plan.selectors import tonight as plan
from devices.sources.home_assistant.client import Client
from insights.methods.plan import choosing
from tests.coaching.bedroom.stand_in import BROKEN, TOKEN, StandIn, sent, serving
from tests.practice import signed_in


def test_it_is_set_an_hour_before_bed_once_and_put_back_on_waking(cool, hass):
    cool.sweep("21:59")
    assert sent(hass) == []
    for clock, day in (("22:00", 29), ("22:05", 29), ("22:50", 29), ("06:59", 30)):
        cool.sweep(clock, day)
    assert sent(hass) == [18] and "From 21 °C to 18 °C" in cool.page() and "back at 07:00" in cool.page()
    cool.morning()
    cool.sweep("08:00", 30)
    assert sent(hass) == [18, 21] and "Put back to 21 °C" in cool.page()
    cool.sweep("22:00", 30)
    assert sent(hass) == [18, 21, 18]
    assert "Radiator" not in signed_in(cool.practice.other_member).get(reverse("bedroom")).text


def test_it_needs_both_approved_advice_and_the_opt_in_for_that_device(room, hass):
    room.advise("bedroom_temp", 18)
    room.allow("humidifier", entity="humidifier.bed", limit=30)
    room.allow("light", entity="light.bed", limit=20)
    room.sweep("22:00")
    room.sweep("22:30")
    assert hass.commands == [] and not Command.objects.exists()


STOPS = {
    "withdrawn": lambda room: withdraw(recommendation=room.advice, coach=room.practice.coach),
    "skipped": lambda room: room.post("skip_step", room.advice.pk),
    "opted out": lambda room: room.post("home_opt_in", "thermostat", stop=""),
    "disconnected": lambda room: room.post("disconnect_home"),
    "locked out": lambda room: User.objects.filter(member=room.member).update(is_active=False),
    "archived": lambda room: archive(member=room.member),
}


@pytest.mark.parametrize("stop", STOPS.values(), ids=STOPS)
@pytest.mark.parametrize("waiting", [False, True])
def test_a_command_is_stopped_even_while_it_waits_to_be_sent(cool, hass, stop, waiting):
    if waiting:
        hass.fault = lambda *_: BROKEN
        cool.sweep("22:00")
        hass.fault = lambda *_: None
    stop(cool)
    cool.sweep("22:02")
    assert hass.commands == []


def test_a_step_that_is_crowded_out_of_the_plan_works_no_device_until_it_is_shown(room, hass, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_STEPS", 1)
    better = room.advise("alcohol", 0)
    room.member.recommendations.update(outcome="sleep_minutes")
    room.advise("bedroom_temp", 18)
    monkeypatch.setattr(plan, "weights", lambda _: {"sleep_minutes": 4})
    room.allow("thermostat", entity="climate.bed", limit=17)
    room.sweep("22:00")
    assert sent(hass) == []
    room.post("skip_step", better.pk)
    room.sweep("22:05")
    assert sent(hass) == [18]


@pytest.mark.parametrize(("at", "commands", "outcome"), [("22:14", [18], "done"), ("22:16", [], "dropped")])
def test_a_late_command_is_dropped_though_the_plan_says_now(cool, hass, at, commands, outcome):
    cool.sweep(at)
    assert (sent(hass), cool.logged().outcome) == (commands, outcome)


@pytest.mark.parametrize("change", [{"temperature": 18.5}, {"state": "off"}])
def test_a_change_by_hand_stands(cool, hass, change):
    cool.sweep("22:00")
    hass.put("climate.bed", **change)
    cool.morning()
    assert sent(hass) == [18] and "changed since" in cool.logged().morning


def test_what_was_set_is_put_back_even_if_the_advice_and_the_opt_in_have_gone(cool, hass):
    cool.sweep("22:00")
    STOPS["withdrawn"](cool)
    STOPS["opted out"](cool)
    cool.morning()
    assert sent(hass) == [18, 21]


@pytest.mark.parametrize("trouble", ["gone", "offline", "deaf", "refuses"])
def test_a_command_that_does_nothing_is_logged_so_and_nothing_is_put_back(cool, hass, trouble):
    if trouble == "gone":
        del hass.states["climate.bed"]
    elif trouble == "offline":
        hass.put("climate.bed", "unavailable")
    hass.deaf = trouble == "deaf"
    hass.fault = lambda method, path: BROKEN if (method, trouble) == ("POST", "refuses") else None
    for clock in ("22:00", "22:01", "22:04", "22:16"):
        cool.sweep(clock)
    hass.put("climate.bed", "heat", temperature=18)
    cool.morning()
    assert "Not carried out" in cool.page()
    assert [method for method, _ in hass.requests].count("POST") == (trouble in ("deaf", "refuses"))


def test_a_slow_device_is_waited_for(cool, hass):
    hass.deaf = True
    cool.sweep("22:00")
    hass.put("climate.bed", temperature=18)
    cool.sweep("22:02")
    assert cool.logged().outcome == "done" and sent(hass) == [18]


def test_a_command_that_could_not_be_read_back_is_still_put_back(cool, hass):
    hass.fault = lambda method, path: BROKEN if hass.commands else None
    for clock, day in (("22:00", 29), ("22:11", 29), ("07:00", 30)):
        cool.sweep(clock, day)
    assert cool.logged().outcome == "unsure" and "Not put back yet" in cool.page()
    hass.fault = lambda *_: None
    cool.sweep("09:00", 30)
    assert sent(hass) == [18, 21]


def test_an_undoing_that_is_half_a_day_late_is_left_to_the_member(cool, hass):
    cool.sweep("22:00")
    cool.sweep("19:30", 30)
    assert sent(hass) == [18] and "before Cairn changed it, it was 21 °C" in cool.page()


@pytest.mark.parametrize("arrived", [True, False])
def test_a_worker_that_dies_while_sending_is_not_repeated(cool, hass, monkeypatch, arrived):
    def die(*call, send=Client.command):
        if arrived:
            send(*call)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Client, "command", die)
        cool.sweep("22:00")
    cool.sweep("22:11")
    cool.morning()
    assert (sent(hass), cool.logged().outcome) == (([18, 21], "done") if arrived else ([], "failed"))


def test_of_two_workers_only_one_sends(cool, hass, monkeypatch):
    """The first stalls past its lease, just after it has read the device."""

    def stall(*call, read=Client.temperature_unit):
        monkeypatch.undo()
        cool.sweep("22:01")
        assert sent(hass) == []
        cool.sweep("22:03")
        return read(*call)

    monkeypatch.setattr(Client, "temperature_unit", stall)
    cool.sweep("22:00")
    assert sent(hass) == [18] and cool.logged().before["temperature"] == 21


def test_another_address_inherits_no_device_and_no_undoing(cool, hass):
    cool.sweep("22:00")
    assert "cannot put back what it changed tonight: Radiator" in cool.page("disconnect_home")
    with serving(StandIn()) as other:
        other.states = hass.states
        cool.connect(f"http://127.0.0.1:{other.port}", TOKEN)
        cool.morning()
        cool.sweep("22:00", 30)
    assert other.commands == [] and "was disconnected" in cool.logged().morning


def test_a_limit_is_typed_in_the_members_unit_and_a_command_sent_in_the_homes(room, hass):
    room.member.imperial = True
    room.member.save()
    room.advise("bedroom_temp", 16)
    assert "or equal to 61" in room.allow("thermostat", entity="climate.bed", limit=18).text
    assert 'value="64"' in room.allow("thermostat", entity="climate.bed", limit=64).text
    room.sweep("22:00")
    hass.unit = "°F"
    hass.put("climate.bed", temperature=70, min_temp=45, max_temp=95)
    room.morning()
    room.sweep("22:00", 30)
    assert sent(hass) == [18, 64]  # 64 °F is 17.8 °C


def test_the_air_and_the_wind_down_scene(room, hass):
    room.advise("bedroom_humidity", 42)
    room.advise("stress", 2)
    room.allow("humidifier", entity="humidifier.bed", limit=45)
    room.allow("light", entity="light.bed", limit=20)
    room.allow("speaker", entity="media_player.bed", limit=10, sound="rain")
    room.sweep("22:00")
    assert hass.commands == [("humidifier/set_humidity", {"entity_id": "humidifier.bed", "humidity": 45})]
    room.sweep("22:30")
    assert (hass.shows("light.bed", "brightness"), hass.shows("media_player.bed", "volume_level")) == (
        51,
        0.1,
    )
    assert [command.outcome for command in Command.objects.all()] == ["done"] * 3
    hass.put("light.bed", "off", brightness=None)
    room.morning()
    assert [hass.states[entity]["state"] for entity in ("light.bed", "media_player.bed")] == ["off", "off"]
    assert (hass.shows("humidifier.bed", "humidity"), hass.shows("media_player.bed", "volume_level")) == (
        60,
        0.7,
    )


def test_half_a_command_is_logged_so_and_put_back(room, hass):
    room.advise("stress", 2)
    room.allow("speaker", entity="media_player.bed", limit=10, sound="no such sound")
    hass.fault = lambda method, path: BROKEN if path.endswith("play_media") else None
    room.sweep("22:30")
    room.sweep("22:41")
    assert "Partly done" in room.page() and hass.shows("media_player.bed", "volume_level") == 0.1
    room.morning()
    assert hass.shows("media_player.bed", "volume_level") == 0.7


def test_the_log_can_be_deleted_though_no_sensor_was_ever_read(cool):
    cool.sweep("22:00")
    assert 'name="delete"' in cool.page("disconnect_home")
    cool.post("disconnect_home", delete="")
    assert not Command.objects.exists()
