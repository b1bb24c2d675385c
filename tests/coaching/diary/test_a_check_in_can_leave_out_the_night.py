import json
from datetime import timedelta

import pytest

from coaching.goals.services import set_number
from coaching.intake.services import save_intake
from coaching.measures.services import members
from tests.coaching.diary.conftest import DAY, at, log, values
from tests.coaching.measures.measured import MIGRAINE, measure
from tests.practice import give_days, signed_in

PATH = f"/me/check-in/{DAY}/"
SHOWN = {"shown": json.dumps({"measured": {}, "habits": ["caffeine_mg"]})}


def ask_about_migraine(member):
    members.ask(member=member, coach=member.coach, name=measure(MIGRAINE).name, every=1)


def test_whoever_turns_the_night_off_answers_the_rest_and_gets_no_night(mia):
    ask_about_migraine(mia)
    client = signed_in(mia)
    client.post("/me/check-in/", {"measures": "energy", "habits": "caffeine_mg"})
    for page in (client.get("/me/").text, client.get("/me/offline/").text):
        assert "Migraine" in page and "Went to bed" not in page and "Good nights" not in page
    log(mia, "caffeine_mg", at("09:00"), 95)
    assert client.post(PATH, SHOWN | {"own:migraine": 1, "energy": 2, "complete": "on"}).status_code == 302
    log(mia, "caffeine_mg", at("10:00"), 95)
    assert values(mia) == {"own:migraine": 1, "caffeine_mg": 190}
    assert values(mia, DAY + timedelta(1)) == {"energy": 2}


def test_someone_who_records_only_steps_is_asked_the_night_only_for_a_goal_about_it(mia):
    give_days(mia, {DAY - timedelta(back): {"steps": 8000} for back in range(10)})
    assert "Went to bed" in signed_in(mia).get(PATH).text  # by the link at the foot of Today
    ask_about_migraine(mia)
    assert "Went to bed" not in signed_in(mia).get("/me/").text
    set_number(member=mia, goal=None, text="Sleep", name="sleep_minutes", target=450, at_least=True, due=None)
    assert "Went to bed" in signed_in(mia).get("/me/").text


def test_a_check_in_with_nothing_to_ask_is_not_shown(mia):
    signed_in(mia).post("/me/check-in/", {"remind": "on"})
    assert "Save check-in" not in signed_in(mia).get("/me/").text


def test_half_a_night_is_refused(mia):
    assert signed_in(mia).post(PATH, SHOWN | {"bedtime": "23:00"}).status_code == 409
    assert not mia.check_ins.exists()


@pytest.mark.parametrize(
    ("answers", "goal", "asked"),
    [({}, "Fewer migraines", False), ({}, "Sleep better", True), ({"lies_awake": True}, "Feel well", True)],
)
def test_someone_new_who_is_asked_a_measure_gets_the_night_only_if_it_troubles_them(
    mia, answers, goal, asked
):
    save_intake(member=mia, answers=answers, goals=[goal])
    give_days(mia, {DAY - timedelta(1): {"bedtime": 1380, "wake_time": 420}})  # before the coach had asked
    ask_about_migraine(mia)
    client = signed_in(mia)
    assert ("What comes when" in client.get("/me/").text) == asked
    for page in (client.get("/me/").text, client.get("/me/offline/").text, client.get(PATH).text):
        assert "Migraine" in page and ("Went to bed" in page) == asked
    client.post("/me/check-in/", {"night": "on"})
    assert "Went to bed" in client.get("/me/").text
