"""A member with something in every feature, and a value in each kind of data that nobody else has."""

from datetime import UTC, datetime, time, timedelta

import numpy as np
import pytest
import time_machine

from accounts.kinds import EVERYTHING, Kind
from coaching.caseload.services.summaries import refresh_summaries
from coaching.diary.services.check_ins import check_in
from coaching.intake.services import save_intake
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from devices.metrics import metric
from insights.methods.screening.cohort import read_cohort
from insights.methods.screening.study import learn
from insights.models.routines import ScreeningModel
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.insights.routines.made_up import give_minutes, minutes, write_cohort
from tests.practice import LAST_DAY, give_days, patterned_days
from tests.routes import all_routes

TELLING = {
    "bedtime": 1260,
    "wake_time": 540,
    "sleep_minutes": 683,
    "steps": 23457,
    "hrv_ms": 287.3,
    "caffeine_mg": 1873,
    "tag:zorbing": 1,
    "weight_kg": 183.7,
    "bedroom_temp_c": 37.3,
    "period": 1,
}
AS_SHOWN = {
    Kind.SLEEP: ["11 h 23", "683"],
    Kind.ACTIVITY: ["23,457", "23457"],
    Kind.RECOVERY: ["287.3"],
    Kind.HABITS: ["1,873", "1873", "zorbing", "Zorbing"],
    Kind.BODY: ["183.7"],
    Kind.ROOM: ["37.3"],
    Kind.CYCLE: ["Period day", '"period":'],
}
WORDS = {"medication": "Takes quinazepam", "message": "I wake at three", "note": "Seems low lately"}


def made_of(name):
    return Kind.HABITS | Kind.SLEEP if name == "meal_to_bed_minutes" else metric(name).kind


def history(seed, kinds=EVERYTHING):
    """The usual patterns, and sleep that shortens in a warm room."""
    random, days = np.random.default_rng(seed), patterned_days(seed=seed)
    for values in days.values():
        warm = int(random.choice([0, 6]))
        values |= {
            "bedroom_temp_c": 18 + warm + round(random.normal(0, 0.5), 1),
            "sleep_minutes": values["sleep_minutes"] - 10 * warm,
            "weight_kg": round(random.normal(70 + seed, 0.3), 1),
            "hrv_ms": round(random.normal(50, 5)),
            "wake_time": round(random.normal(450, 10)),
        }
        values["meal_to_bed_minutes"] = round(random.normal(180, 30))
        if random.random() < 0.8:  # the rest are estimated, from steps and habits too
            values["bedtime"] = round(random.normal(1380, 15))
    return {day: {n: v for n, v in values.items() if made_of(n) & kinds} for day, values in days.items()}


@pytest.fixture
def now():
    with time_machine.travel(datetime.combine(LAST_DAY + timedelta(1), time(10), UTC), tick=False) as clock:
        yield clock


@pytest.fixture(scope="session")
def screener(tmp_path_factory):
    folder = write_cohort(tmp_path_factory.mktemp("privacy") / "cohort", channels=("steps",))
    model, card = learn(read_cohort(folder, labelled=True), ("steps",))
    return {"weights": model.pack(), "card": card}


@pytest.fixture
def full(now, practice, screener):
    """The practice, with its `routes`."""
    member = practice.member
    give_days(member, history(0))
    give_days(member, {LAST_DAY: TELLING})
    give_minutes(member, minutes(10), LAST_DAY - timedelta(1))
    night = {"bedtime": time(23), "wake_time": time(7), "rating": 4, "measured": {}, "diary": {}}
    check_in(member=member, day=LAST_DAY - timedelta(5), habits={"alcohol_drinks": 1}, **night)
    traits = {"height_cm": 170, "birth_year": 1980, "sex": "female"}
    save_intake(member=member, answers={"medication": WORDS["medication"], **traits})
    send_message(side=Side(member), text=WORDS["message"])
    member.notes.create(coach=practice.coach, text=WORDS["note"])
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    member.refresh_from_db()
    practice.approve(member.findings.get(facts__habit="alcohol_drinks", facts__outcome="resting_hr"))
    now.shift(timedelta(hours=1))
    practice.routes = all_routes(practice)
    ScreeningModel.objects.update(**screener)
    assert not mine_practice().failed
    refresh_summaries()
    member.refresh_from_db()
    return practice
