"""Which night a row means, and what several rows for one day are."""

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Member
from devices.reading.report import Ambiguous
from tests.devices.tabular.reader import MARCH_3, MARCH_4, MARCH_5, clock
from tests.devices.uploads import saved

AN_APPS = "Date,Bedtime,Wake time,Steps,Weight (kg),Snoring\n2026-03-05,23:10,06:40,900,70,3\n"
NIGHT = {"bedtime": clock("23:10"), "wake_time": clock("6:40")}
FOODS = "Day,Food,Caffeine (mg),Mood\n2026-03-04,Coffee,95,2\n2026-03-04,Latte,95,\n2026-03-04,Rice,0,4\n"


def of(days, name):
    return {day: values[name] for day, values in days.items() if name in values}


def test_another_apps_table_is_asked_about_with_one_of_its_own_nights(read):
    with pytest.raises(
        Ambiguous, match="Thursday 5 March 2026, with bedtime 23:10, wake time 06:40"
    ) as asked:
        read(AN_APPS)
    assert "Thu 5 Mar to Fri 6 Mar" in asked.value.options["evening"]
    assert "Wed 4 Mar to Thu 5 Mar" in asked.value.options["morning"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("evening", {MARCH_5: NIGHT | {"steps": 900, "weight_kg": 70}}),
        ("morning", {MARCH_4: NIGHT, MARCH_5: {"steps": 900, "weight_kg": 70}}),
        ("day-after", {MARCH_4: NIGHT | {"steps": 900}, MARCH_5: {"weight_kg": 70}}),
    ],
)
def test_the_answer_moves_the_night_and_no_more_than_it_says(read, answer, expected):
    assert read(AN_APPS, night_date=answer) == expected


@pytest.mark.parametrize(
    "text",
    [
        "date,bedtime,wake_time,Notes\n2026-03-04,23:10,06:40,fine\n",
        "Date,Bedtime,Wake time\n2026-03-04,23:10,06:40\n",
        "Night of,Bedtime,Wake time,Snoring\n2026-03-04,23:10,06:40,3\n",
        "Wake date,Bedtime,Wake time\n2026-03-05,23:10,06:40\n",
        "Date,Bedtime,Wake time,Snoring\n2026-03-05,2026-03-04 23:10,2026-03-05 06:40,3\n",
        "Date,Bedtime,Wake time,Snoring\n2026-03-04,2026-03-04 23:10,2026-03-05 06:40,3\n",
        "Date,Bedtime,Wake time\n2026-03-05,2026-03-04T22:10:00Z,2026-03-05T05:40:00Z\n",
        "Bedtime,Wake time\n2026-03-04 23:10,2026-03-05 06:40\n",
        "Timestamp,Bedtime,Wake time\n2026/03/05 7:02:11 AM CET,23:10,06:40\n",
        "Timestamp,Date,Bedtime,Wake time\n2026-03-05 07:02:11,2026-03-05,23:10,06:40\n",
        "Timestamp,Date,Bedtime,Wake time\n2026-03-05 07:02:11,2026-03-04,23:10,06:40\n",
    ],
)
def test_a_table_that_shows_which_night_it_means_is_not_asked_about(read, text):
    assert read(text) == {MARCH_4: NIGHT}


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Bedtime,Time asleep\n2026-03-04 23:10:41,23:10,7:00\n",  # when the sleep began
        "Timestamp,Time asleep\n2026-03-04 08:00:00,7:00\n2026-03-05 08:00:00,6:00\n",  # midnight elsewhere
        "Date,Bedtime,Snoring\n2026-03-04,1970-01-01 23:10,3\n",  # a clock time with a filler for its date
        "Date,Bedtime,Snoring\n2026-03-04,0:00,3\n",
        "Date,Resting Heart Rate (bpm),Calories\n2026-03-04,55,2000\n",
    ],
)
def test_what_only_looks_like_evidence_settles_nothing(read, text):
    with pytest.raises(Ambiguous, match="Which night"):
        read(text)


def test_a_morning_form_counts_yesterdays_coffee_even_when_it_is_filled_in_after_midnight(read):
    rows = ["03-03 07:31:02,7:00,1", "03-04 08:02:40,7:10,2", "03-06 00:20:00,7:20,3"]
    days = read("Timestamp,Wake time,Caffeine (mg)\n" + "".join(f"2026-{row}\n" for row in rows))
    assert days[MARCH_3] == {"wake_time": clock("7:10"), "caffeine_mg": 2}
    assert days[MARCH_4] == {"wake_time": clock("7:20"), "caffeine_mg": 3}


def test_a_table_that_is_dated_by_the_start_of_each_sleep_keeps_both_nights_of_one_date(read):
    days = read("Date,Bedtime,Score\n2026-03-04,2026-03-04 00:30,1\n2026-03-04,2026-03-04 23:00,2\n")
    assert of(days, "bedtime") == {MARCH_3: clock("0:30"), MARCH_4: clock("23:00")}


def test_a_shift_workers_morning_bedtime_stays_among_bedtimes_that_lack_pm(read):
    days = read(
        "date,bedtime,wake_time\n2026-03-03,10:30,6:00\n2026-03-04,8:30,15:00\n2026-03-05,22:00,6:00\n"
    )
    assert list(of(days, "bedtime").values()) == [clock("22:30"), clock("8:30"), clock("22:00")]


def test_several_rows_for_a_day_are_asked_about_with_what_each_answer_would_give(read):
    with pytest.raises(Ambiguous, match="3 rows give caffeine for 4 March 2026") as asked:
        read(FOODS)
    assert "190 mg" in asked.value.options["add"]
    for answer, caffeine, mood in (("add", 190, 3), ("largest", 95, 3), ("last", 0, 4)):
        assert read(FOODS, same_day=answer) == {MARCH_4: {"caffeine_mg": caffeine, "mood": mood}}


def test_two_foods_at_one_time_are_asked_about_and_a_repeated_row_is_not(read):
    text = "Date,Time,Food,Caffeine (mg)\n2026-03-04,9:00,Coffee,95\n2026-03-04,9:00,{},95\n"
    assert of(read(text.format("Coffee")), "caffeine_mg") == {MARCH_4: 95}
    with pytest.raises(Ambiguous):
        read(text.format("Latte"))
    assert of(read(text.format("Latte"), same_day="add"), "caffeine_mg") == {MARCH_4: 190}


def test_two_apps_nights_are_not_mixed_and_the_parts_of_one_are_joined(read):
    head = "date,App,bedtime,wake_time,sleep_minutes\n"
    apps = head + "2026-03-04,A,23:10,06:40,420\n2026-03-04,B,23:50,07:00,400\n"
    assert read(apps, same_day="largest") == {MARCH_4: NIGHT | {"sleep_minutes": 420}}
    parts = head + "2026-03-04,A,03:00,06:40,200\n2026-03-04,A,23:10,02:00,160\n"
    parts += "2026-03-04,A,14:00,14:40,30\n"  # a nap
    assert read(parts, same_day="add") == {MARCH_4: NIGHT | {"sleep_minutes": 360}}


def test_the_command_names_the_option_that_settles_it(db, tmp_path):
    command = "import_data", "--create", "--member", "ann", saved(tmp_path, "a.csv", AN_APPS)
    with pytest.raises(CommandError, match="--night-date morning"):
        call_command(*command)
    assert not Member.objects.exists()
    call_command(*command, "--night-date", "morning")
    assert Member.objects.get().days.get(date=MARCH_4).values == NIGHT


def test_a_name_with_a_non_breaking_space_is_the_same_person(db, tmp_path):
    rows = "member,date,steps\nAnn Lee,2026-03-04,1\nAnn\u00a0Lee\u200b,2026-03-05,2\nBo,2026-03-05,3\n"
    call_command("import_data", "--create", saved(tmp_path, "a.csv", rows))
    assert {each.handle: each.days.count() for each in Member.objects.all()} == {"Ann Lee": 2, "Bo": 1}
