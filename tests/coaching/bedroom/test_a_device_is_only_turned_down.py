import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.sources.home_assistant.appliances import DRIVERS, LeftAlone, Wish

THERMOSTAT, SPEAKER = DRIVERS["thermostat"], DRIVERS["speaker"]


def ranged(low, high, unit="°F"):
    return {"state": "heat_cool", "unit": unit, "target_temp_low": low, "target_temp_high": high}


@pytest.mark.parametrize(
    ("appliance", "state", "wish", "words"),
    [
        ("thermostat", {"state": "cool", "unit": "°F", "temperature": 70}, Wish(18.3, 16), "65 °F"),
        ("thermostat", {"state": "heat", "unit": "°C", "temperature": 15}, Wish(18, 16), "15 °C"),
        ("thermostat", {"state": "heat", "unit": "°C", "temperature": 21}, Wish(16, 17.2), "17.5 °C"),
        (
            "thermostat",
            {"state": "cool", "unit": "°C", "temperature": 24, "min_temp": 19},
            Wish(17, 16),
            "19 °C",
        ),
        ("thermostat", ranged(70, 75), Wish(18.3, 16), "65–69 °F"),
        ("thermostat", ranged(15, 26, "°C"), Wish(19, 16), "15–19 °C"),
        (
            "humidifier",
            {"state": "on", "humidity": 35, "device_class": "humidifier"},
            Wish(45, 30),
            "35% humidity",
        ),
        ("humidifier", {"state": "on", "humidity": 60, "min_humidity": 50}, Wish(45, 30), "50% humidity"),
        ("light", {"state": "on", "brightness": 13}, Wish(2, 20), "5% brightness"),
    ],
)
def test_what_a_device_is_given(appliance, state, wish, words):
    assert DRIVERS[appliance].words(DRIVERS[appliance].wanted(state, wish)) == words


@pytest.mark.parametrize(
    ("appliance", "state"),
    [
        ("thermostat", {"state": "off", "unit": "°C", "temperature": 21}),
        ("thermostat", {"state": "fan_only", "unit": "°C", "temperature": 21}),
        ("thermostat", {"state": "auto", "unit": "°C", "temperature": None}),
        ("thermostat", {"state": "cool", "unit": "°C", "temperature": 30, "preset_mode": "away"}),
        ("humidifier", {"state": "off", "humidity": 60}),
        ("light", {"state": "off", "brightness": None}),
        ("light", {"state": "on"}),
        ("speaker", {"state": "playing"}),
    ],
)
def test_what_is_off_or_in_use_is_left_alone(appliance, state):
    with pytest.raises(LeftAlone):
        DRIVERS[appliance].wanted(state, Wish(18, 17, "rain"))


@given(
    st.integers(45, 85),
    st.integers(0, 20),
    st.floats(16, 26),
    st.floats(16, 26),
    st.sampled_from([None, 0.5, 2]),
)
def test_no_end_of_a_range_is_raised_or_set_under_the_limit(low, width, target, limit, step):
    state = ranged(low, low + width) | {"target_temp_step": step}
    wanted = THERMOSTAT.wanted(state, Wish(target, limit))
    for end in ("target_temp_low", "target_temp_high"):
        assert (
            wanted[end] == state[end]
            or limit - 1e-4 <= (wanted[end] - 32) * 5 / 9 < (state[end] - 32) * 5 / 9
        )
    assert wanted["target_temp_high"] - wanted["target_temp_low"] >= min(width, 4)


def test_a_sound_that_ended_is_no_change_by_hand_but_another_sound_is():
    left = {"playing": True, "sound": "rain", "volume_level": 0.1}
    assert SPEAKER.untouched({"playing": False, "volume_level": 0.1}, left)
    assert not SPEAKER.untouched(left | {"sound": "news"}, left)
    assert not SPEAKER.untouched({"playing": False, "volume_level": 0.5}, left)
