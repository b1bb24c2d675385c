import pytest

from tests.devices.uploads import days_in

ROW = "2025-03-15,73,62,34,94.02,18.19,31,Gut,{},7h 40min,22:10,7:11"


@pytest.mark.parametrize(
    "text",
    [
        "Sleep 7 Days,Duration,Bedtime,Wake Time\n2025-03-15,8:37 hrs,10:10 PM,7:11 AM",
        "Sleep Score 4 Wochen,Score,a,Body Battery,b,c,HRV,d,Dauer,e,f,g\n" + ROW.format("8h 37min"),
        "睡眠分数 7 天,分数,静息心率,身体电量,a,b,c,d,持续时间,e,f,g\n" + ROW.format("8时 37分"),
        "Sleep Score 1 Tag,\nDatum,2025-03-15\nSchlafdauer,8h 37m\nSleep Score,73\nQualität,Gut",
    ],
)
def test_other_languages_and_watches_give_the_night_before_the_date(tmp_path, text):
    assert days_in(tmp_path, {"Sleep.csv": text + "\n"})["03-14"]["sleep_minutes"] == 8 * 60 + 37
