"""Period days from each export and push that holds them. The files are written from the vendors' layouts."""

import json
from datetime import date, timedelta

import pytest

from devices.reading.report import Report
from tests.devices.connections.phones import ANDROID, Phone
from tests.devices.days import days_from

MARCH = [date(2026, 3, day) for day in (3, 4, 5)]
FITBIT = "id,cycle_start_date,ovulation_start_date,period_start_date,period_end_date,period_source\n"


def apple(*records):
    rows = (
        f'<Record type="HKCategoryTypeIdentifier{kind}" sourceName="Health" value="HKCategoryValue{value}" '
        f'startDate="{first} 12:00:00 +0100" endDate="{last} 12:00:00 +0100"/>'
        for kind, value, first, last in records
    )
    return f'<?xml version="1.0"?>\n<HealthData locale="en_GB">{"".join(rows)}</HealthData>'


def flow(day, value):
    return "MenstrualFlow", value, f"2026-03-0{day}", f"2026-03-0{day}"


WEBHOOK = {
    "timestamp": "2026-03-09T10:00:00Z",
    "app_version": "1.8",
    "menstruation_period": [{"start_time": "2026-03-02T23:00:00Z", "end_time": "2026-03-04T23:00:00Z"}],
    "menstruation_flow": [{"time": "2026-03-04T23:30:00Z", "flow": 1}],
}
FILES = {
    "export.xml": apple(
        *(flow(3, "VaginalBleedingHeavy"), flow(4, "MenstrualFlowLight"), flow(6, "VaginalBleedingNone")),
        flow(5, "VaginalBleedingUnspecified"),
        ("OvulationTestResult", "OvulationTestResultPositive", "2026-03-17", "2026-03-17"),
    ),
    "menstrual_health_cycles.csv": FITBIT + "1,2026-03-03,2026-03-17,2026-03-03,2026-03-05,Manual\n"
    "2,2026-03-31,2026-04-14,2026-03-31,2026-04-04,Computed\n",
    "1_MenstrualCycles.json": json.dumps(
        [
            {"startDate": "2026-03-03", "actualPeriodLength": 3, "hormonalContraception": "NONE"},
            {"startDate": "2026-03-31", "predictedPeriodLength": 5},
        ]
    ),
    "enhancedtag.csv": "id;tag_type_code;start_day;end_day\na;tag_generic_period;2026-03-03;2026-03-04\n"
    "b;tag_generic_period;2026-03-05;\nc;tag_generic_sauna;2026-03-09;\n",
    "oura.json": json.dumps(
        {"enhanced_tag": [{"tag_type_code": "tag_generic_period", "start_day": str(day)} for day in MARCH]}
    ),
    "journal_entries.csv": "Cycle start time,Cycle end time,Cycle timezone,Question text,Answered yes,Notes\n"
    + "".join(
        f"2026-03-0{n} 23:10:00,,UTC+01:00,Menstruating?,{'true' if n < 6 else 'false'},\n"
        for n in range(3, 8)
    ),
    "webhook.json": json.dumps(WEBHOOK),
    "mine.csv": "date,period\n2026-03-02,no\n2026-03-03,yes\n2026-03-04,1\n2026-03-05,yes\n2026-03-06,\n",
    "tagged.csv": "date,tag:period\n" + "".join(f"{day},1\n" for day in MARCH),
}


def read(tmp_path, name, text, **options):
    (tmp_path / name).write_text(text)
    return days_from(tmp_path / name, **options)


@pytest.mark.parametrize("name", FILES)
def test_an_export_gives_the_days_of_bleeding_and_nothing_predicted_or_about_fertility(tmp_path, name):
    days = read(tmp_path, name, FILES[name])
    assert [day for day, values in days.items() if values["period"]] == MARCH
    assert {name for values in days.values() for name in values} == {"period"}


def test_a_push_gives_them_too_however_often_it_is_sent(practice):
    phone = Phone(practice.member, ANDROID)
    for _ in range(2):
        phone.send(WEBHOOK)
    assert dict(practice.member.days.values_list("date", "values")) == {day: {"period": 1} for day in MARCH}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("export.xml", apple(("Contraceptive", "ContraceptiveOral", "2026-03-03", "4001-01-01"))),
        (
            "b.csv",
            "birth_control_type,event_date,has_started\nPill,2026-03-03,true\nCondoms,2026-04-01,true\n",
        ),
        ("c.json", '[{"startDate": "2026-03-03", "actualPeriodLength": 1, "hormonalContraception": "PILL"}]'),
    ],
)
def test_hormonal_contraception_is_read_with_the_day_on_which_it_began(tmp_path, name, text):
    answers = {day: values["hormonal_contraception"] for day, values in read(tmp_path, name, text).items()}
    assert answers.pop(MARCH[0]) == 1
    assert answers in ({}, {MARCH[0] - timedelta(1): 0})


def test_a_period_that_cannot_be_right_is_reported_and_the_others_are_kept(tmp_path):
    rows = "1,,,2026-03-03,2026-03-05,Manual\n2,,,2026-04-03,2026-09-05,Manual\n"
    days = read(tmp_path, "cycles.csv", FITBIT + rows, report=(report := Report()))
    assert list(days) == MARCH and "lasts over 31 days" in str(list(report.skipped))
