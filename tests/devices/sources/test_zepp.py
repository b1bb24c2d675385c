import pytest

from devices.reading.report import Report, Unreadable
from tests.devices.uploads import days_in

HEADER = "date,deepSleepTime,shallowSleepTime,wakeTime,start,stop,REMTime,naps\n"
NIGHT = "2025-03-05,80,300,20,2025-03-04 22:00:00+0000,2025-03-05 06:00:00+0000,80,"
NAP = '[{"start":"2025-03-05 13:00:00+0000", "end":"2025-03-05 13:40:00+0000"}]'


@pytest.mark.parametrize("quote", ['\\"', '""'])
def test_naps_are_read_however_their_quotes_are_escaped(tmp_path, quote):
    days = days_in(tmp_path, {"s.csv": HEADER + NIGHT + '"' + NAP.replace('"', quote) + '"\n'})
    assert (days["03-04"]["sleep_minutes"], days["03-05"]["nap_minutes"]) == (460, 40)


def test_naps_in_an_unknown_form_are_reported_and_cost_no_night(tmp_path):
    days = days_in(tmp_path, {"s.csv": HEADER + NIGHT + "[13]\n"}, report=(report := Report()))
    assert days["03-04"]["bedtime"] == 23 * 60 and list(report.skipped) == ["The naps cannot be read"]


def test_a_whole_export_counts_its_steps_once_and_is_no_spreadsheet(tmp_path):
    tables = {
        "ACTIVITY": "date,steps,distance,runDistance,calories\n2025-03-04,150,90,0,5\n",
        "ACTIVITY_MINUTE": "date,time,steps\n2025-03-04,00:00,50\n2025-03-04,19:01,100\n",
        "ACTIVITY_STAGE": "date,start,stop,distance,calories,steps\n2025-03-04,19:01,19:02,60,3,100\n",
        "SPORT": "type,startTime,sportTime(s)\n1,2025-03-04 16:00:00+0000,1800\n",
        "BODY": "time,weight,height,fatRate,bodyWaterRate\n2025-03-03 23:30:00+0000,71.5,180.0,null,null\n",
    }
    day = days_in(tmp_path, {f"{kind}/{kind}_1741000000000.csv": text for kind, text in tables.items()})[
        "03-04"
    ]
    assert (day["steps"], day["steps_evening"], day["exercise_minutes"], day["weight_kg"]) == (
        150,
        100,
        30,
        71.5,
    )


def test_a_family_scale_is_not_taken_for_one_person(tmp_path):
    body = "time,weight,height,fatRate,bodyWaterRate\n1741000000,80,180,,\n1741000100,55,160,,\n"
    with pytest.raises(Unreadable, match="several heights"):
        days_in(tmp_path, {"b.csv": body})


def test_a_part_of_a_long_file_reads_its_dates_as_the_whole_file_does(tmp_path, monkeypatch):
    monkeypatch.setattr("devices.reading.table.ROWS_IN_A_PART", 4)
    rows = (f"{day:02}/03/2025,{hour}:00,100\n" for day in range(1, 16) for hour in (10, 11, 12))
    days = days_in(tmp_path, {"ACTIVITY_MINUTE_1741000000000.csv": "date,time,steps\n" + "".join(rows)})
    assert {day: values["steps"] for day, values in days.items()} == {f"03-{n:02}": 300 for n in range(1, 16)}
