import pytest

from devices.reading.lengths import minutes_in

SEVEN_AND_A_HALF_HOURS = """7:30|07:30:00|7:30 h|7:30 hrs|7h30|7h 30m|7 h 30 min|7hr 30min|7h:30m
7H30M|PT7H30M|7h30'
7 hours and 30 minutes|7 hours, 30 minutes|7.5 h|7,5 Std.|7 Std. 30 Min.|7½ h|7 1/2 hours|450 min|450m|27000 s
7u30|7 t 30 min|7 godz. 30 min|7 ч 30 мин|7時間30分|7小时30分钟|7시간 30분|0 days 07:30:00|7:30:00 AM|~7.5h
7\u00a0h\u00a030\u00a0min|1899-12-30 07:30:00|7 horas y 30 minutos|7h 29m 60s"""


def test_every_usual_spelling_of_a_length_is_read():
    spellings = SEVEN_AND_A_HALF_HOURS.replace("\n", "|").split("|")
    assert {text: minutes_in(text) for text in spellings} == dict.fromkeys(spellings, 450)
    assert [minutes_in(text) for text in ("45:30 min", "45m 30s", "45'30\"", "45:30.0")] == [45.5] * 4


@pytest.mark.parametrize(
    "text", ["", "7.5", "450", "7:75", "30 min 7 h", "7-8 h", "-7 h", "7 kg", "1,250 min"]
)
def test_what_is_no_certain_length_is_not_read(text):
    assert minutes_in(text) is None
