from datetime import timedelta
from uuid import uuid4

import numpy as np
import pytest

from coaching.advice.models import Receipt
from coaching.advice.services.sending import Sending, When, withdraw, write_own
from coaching.good_nights.services import hide_scores
from coaching.trials.services.experiments import agree, propose
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.levers import LEVERS_BY_KEY
from tests.practice import LAST_DAY, give_days

CHECK_IN, NIGHT = f"~/check-ins/{LAST_DAY}/", {"bedtime": "23:00", "wake_time": "07:00"}


def values(phone):
    return phone.all("~/days/", since=LAST_DAY, until=LAST_DAY)[0]["values"]


def log(phone, metric, **more):
    return phone.post("~/entries/", {"uid": str(uuid4()), "metric": metric, "at": f"{LAST_DAY}T15:00"} | more)


def advise(practice, **options):
    guideline = next(each for each in GUIDELINES.values() if each.topic == "exercise" and each.target)
    words = {name: getattr(guideline, name) for name in ("title", "text", "action")}
    return write_own(member=practice.member, coach=practice.coach, guideline=guideline, **words, **options)


def test_an_entry_is_added_once_on_the_members_clock_then_changed_and_deleted(phone):
    entry = log(phone, "exercise_minutes").json()
    assert (entry["at"], entry["amount"]) == ("2026-06-28T15:00:00+02:00", 30)
    assert phone.post("~/entries/", entry).json() == entry and phone.all("~/entries/") == [entry]
    assert phone.send("patch", f"~/entries/{entry['uid']}/", {"amount": 45}).status_code == 200
    assert values(phone)["exercise_minutes"] == 45
    assert phone.send("delete", f"~/entries/{entry['uid']}/").status_code == 204
    assert phone.post("~/entries/", entry).status_code == 409
    assert not phone.all("~/entries/") and not phone.all("~/days/")


@pytest.mark.parametrize(
    ("metric", "more", "field"),
    [
        ("steps", {}, "metric"),
        ("tag:?", {}, "metric"),
        ("stress", {"amount": 6}, "amount"),
        ("caffeine_mg", {"amount": 2}, "amount"),  # cups, where mg are meant
        ("caffeine_mg", {"amount": "nan"}, "amount"),
        ("meal", {"at": "2026-06-30T12:00"}, "detail"),
        ("meal", {"at": "0001-01-01T00:00+14:00"}, "at"),
    ],
)
def test_an_impossible_entry_is_named_and_not_kept(phone, metric, more, field):
    assert list(log(phone, metric, **more).json()) == [field] and not phone.all("~/entries/")


def test_a_check_in_makes_the_night_and_confirms_only_the_habits_that_it_names(phone):
    for metric in ("caffeine_mg", "alcohol_drinks", "tag:Hot bath"):
        log(phone, metric)
    asked = phone.get(CHECK_IN).json()
    assert not asked["saved"] and asked["logged"] == {
        "caffeine_mg": 95,
        "alcohol_drinks": 1,
        "tag:hot_bath": 1,
    }
    diary = {"sleep_latency_minutes": 20, "awakenings": 0}
    saved = phone.send("put", CHECK_IN, NIGHT | {"rating": 4, "diary": diary, "habits": {"caffeine_mg": 190}})
    assert saved.json().items() >= {"saved": True, "rating": 4, "habits": {"caffeine_mg": 190}}.items()
    day = values(phone)
    assert (day["sleep_minutes"], day["caffeine_mg"], day["night_rating"]) == (460, 190, 4)
    assert "alcohol_drinks" not in day
    assert phone.send("put", CHECK_IN, saved.json()).json() == saved.json() and values(phone) == day
    phone.send("delete", CHECK_IN)
    assert values(phone) == {"tag:hot_bath": 1}


def test_a_total_is_kept_to_the_milligram_and_cannot_be_less_than_the_log(phone):
    log(phone, "caffeine_mg", amount=100)
    for total, kept in ((100, 100), (102, 102), (60, 102), (5000, 102)):
        answer = phone.send("put", CHECK_IN, NIGHT | {"habits": {"caffeine_mg": total}})
        assert (answer.status_code, values(phone)["caffeine_mg"]) == (200 if total == kept else 400, kept)


def test_a_watch_that_syncs_during_the_check_in_is_not_overruled(practice, phone):
    asked = phone.get(CHECK_IN).json()
    give_days(practice.member, {LAST_DAY: {"bedtime": 22 * 60, "wake_time": 6 * 60, "sleep_minutes": 430}})
    phone.send("put", CHECK_IN, asked | NIGHT)
    assert values(phone)["bedtime"] == "22:00"
    phone.send("put", CHECK_IN, phone.get(CHECK_IN).json() | {"bedtime": "22:15"})
    assert (values(phone)["bedtime"], values(phone)["wake_time"]) == ("22:15", "06:00")


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        (CHECK_IN, {"habits": {"steps": 1}}, "habits"),
        (CHECK_IN, {"diary": {"awakenings": 500}}, "awakenings"),
        (CHECK_IN, {"wake_time": "23:05"}, "detail"),
        (CHECK_IN, {"bedtime": "13:15"}, "detail"),
        (CHECK_IN, {"measures": {"energy": 2.5}}, "energy"),
        (CHECK_IN, {"measures": {"steps": 1}}, "measures"),
        ("~/check-ins/2026-06-29/", {}, "detail"),
    ],
)
def test_an_impossible_check_in_is_named_and_not_kept(practice, phone, path, body, field):
    assert list(phone.send("put", path, NIGHT | body).json()) == [field]
    assert not practice.member.check_ins.exists()


def test_feelings_go_on_the_morning_and_outlive_an_app_that_does_not_know_them(phone):
    assert phone.get(CHECK_IN).json()["scales"] == {"energy": [1, 5]}
    phone.send("put", CHECK_IN, NIGHT | {"measures": {"energy": 2}, "note": "Hot room"})
    saved = phone.send("put", CHECK_IN, NIGHT | {"bedtime": "13:15", "sure": True}).json()
    assert (saved["measures"], saved["note"]) == ({"energy": 2}, "Hot room")
    assert phone.all("~/days/", since="2026-06-29")[0]["values"] == {"energy": 2}


def test_advice_reaches_the_app_and_its_plan_only_while_it_is_released(practice, phone, clock):
    sent = advise(practice, sending=Sending(When.SOON))

    def reached():
        return [
            bool(phone.all("~/recommendations/")),
            bool(phone.get("~/plan/").json()["steps"]),
            phone.get(f"recommendations/{sent.pk}/").status_code == 200,
            phone.post(f"recommendations/{sent.pk}/response/", {"response": "trying"}).status_code == 200,
            phone.post("~/plan/skips/", {"recommendation": sent.pk}).status_code == 200,
        ]

    assert not any(reached())
    clock.shift(timedelta(seconds=11))
    assert all(reached())
    withdraw(recommendation=sent, coach=practice.coach)
    assert not any(reached())


def test_a_step_is_skipped_brought_back_and_turned_down(practice, phone, script):
    sent = advise(practice)
    assert phone.post("~/plan/skips/", {"recommendation": sent.pk}).json()["steps"] == []
    assert [step["recommendation"] for step in phone.send("delete", "~/plan/skips/").json()["steps"]] == [
        sent.pk
    ]
    assert len(phone.all("~/recommendations/", response="")) == 1 and not Receipt.objects.exists()
    assert phone.post(f"recommendations/{sent.pk}/receipt/").status_code == 204 and Receipt.objects.exists()
    phone.post(f"recommendations/{sent.pk}/response/", {"response": "declined"})
    assert not phone.get("~/plan/").json()["steps"] and not phone.all("~/recommendations/", response="")
    assert script.get(f"recommendations/{sent.pk}/").json()["response"] == "declined"


def test_the_plan_tells_of_an_experiment_and_of_a_pause(mined, phone, clock):
    lever = LEVERS_BY_KEY["alcohol"]
    experiment = propose(member=mined.member, coach=mined.coach, lever=lever, outcome="resting_hr", days=56)
    agree(experiment=experiment, random=np.random.default_rng(3))
    experiment.refresh_from_db()
    clock.shift(timedelta(1))
    today = phone.get("~/plan/").json()["experiment"]
    assert (today["title"], today["change"]) == (lever.title, bool(experiment.arms[0]))
    mined.member.pauses.create(reason="illness", first=LAST_DAY)
    paused = phone.get("~/plan/").json()
    assert (paused["experiment"], paused["pause"]) == (None, {"reason": "illness", "last": None})


def test_the_plan_gives_no_gain_while_scores_are_hidden(mined, phone):
    mined.approve(mined.finding("rule"))
    assert phone.get("~/plan/").json()["steps"][0]["gain"]
    hide_scores(member=mined.member, by=mined.member.user, hidden=True)
    assert not phone.get("~/plan/").json()["steps"][0]["gain"]


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        ('{"uid": ', "application/json", 400),
        ("[]", "application/json", 400),
        ('{"uid": %s}' % ("[" * 1020 + "]" * 1020), "application/json", 400),
        ('{"metric": "tag:\\ud800"}', "application/json", 400),
        (" " * 100_001, "application/json", 413),
        ("uid=1", "application/x-www-form-urlencoded", 415),
    ],
    ids=["cut off", "a list", "deep", "half a character", "large", "a form"],
)
def test_a_body_that_cannot_be_read_is_refused(phone, body, kind, status):
    assert phone.client.post(phone.url("~/entries/"), body, kind).status_code == status
