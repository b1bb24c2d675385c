from base64 import b64encode
from datetime import UTC, date, datetime, timedelta

import pytest

from accounts.kinds import Kind
from coaching.good_nights.services import hide_scores
from devices.events import MEAL, Daily, Reading, Sleep, Workout
from devices.records import to_record
from devices.services.days import set_excluded
from devices.services.imports import begin_import, store, undo
from tests.cairn.api.app import as_member
from tests.coaching.review.desk import desk  # noqa: F401
from tests.practice import LAST_DAY, give_days, patterned_days, share

DAY = date(2026, 6, 10)


def at(hours):
    return datetime(2026, 6, 10, tzinfo=UTC) + timedelta(hours=hours)


@pytest.fixture
def batch(practice):
    events = [
        Daily(DAY, {"weight_kg": 70, "tag:sauna": 1}),
        Daily(DAY - timedelta(5), {"tag:sauna": 0}),
        Reading("steps", at(9), 120, seconds=60),
        Reading(MEAL, at(12), 1),
        Workout(at(17), at(18), 55, "Run"),
        Sleep(at(24.5), at(31), {"sleep_minutes": 360, "sleep_quality_pct": 80, "resting_hr": 52}),
    ]
    batch = begin_import(member=practice.member, name="watch")
    store(batch, [to_record("spreadsheet", event) for event in events])
    return batch


def named(events):
    return {name for e in events for name in (e.get("metric", e["type"]), *e.get("values", ()))} - {"daily"}


def test_events_come_as_they_were_recorded_until_their_upload_is_undone(batch, phone):
    (steps, _), (run,) = phone.all("~/events/", type="series"), phone.all("~/events/", type="workout")
    assert steps["readings"] == [[at(9).timestamp(), 60, 120, 0]]
    assert (run["start"], run["minutes"], run["sport"]) == ("2026-06-10T17:00:00Z", 55, "Run")
    assert len(phone.all("~/events/", until="2026-06-09")) == 1 and not phone.all("~/events/", source="oura")
    undo(batch)
    assert not phone.all("~/events/")


@pytest.mark.parametrize(
    ("kinds", "in_events", "on_the_day"),
    [
        (Kind.SLEEP, {"sleep", "sleep_minutes", "sleep_quality_pct"}, "sleep_minutes"),
        (Kind.ACTIVITY, {"steps", "workout"}, "steps"),
        (Kind.RECOVERY, set(), "resting_hr"),  # its event would tell when she slept
        (Kind.HABITS, {"meal", "tag:sauna"}, "tag:sauna"),
        (Kind.BODY, {"weight_kg"}, "weight_kg"),
        (Kind.ROOM, set(), None),
    ],
)
def test_a_coach_gets_only_the_shared_kind_and_no_count_of_the_rest(
    practice, batch, script, kinds, in_events, on_the_day
):
    share(practice.member, kinds=kinds)
    events, days = (script.get(f"members/{practice.member.pk}/{p}/").json() for p in ("events", "days"))
    assert named(events["results"]) == in_events and all(named([e]) for e in events["results"])
    seen = {name for day in days["results"] for name in (*day["values"], *day["sources"])}
    one_of_each = {"sleep_minutes", "steps", "resting_hr", "tag:sauna", "weight_kg"}
    assert seen & one_of_each == {on_the_day} - {None}
    assert days["count"] == {Kind.HABITS: 2, Kind.ROOM: 0}.get(kinds, 1)
    assert events["count"] == len(events["results"])


def test_hidden_scores_are_kept_from_the_member_and_not_from_the_coach(practice, batch, phone, script):
    hide_scores(member=practice.member, by=practice.coach, hidden=True)
    for path in (f"members/{practice.member.pk}/days/", f"members/{practice.member.pk}/events/"):
        assert "sleep_minutes" in phone.get(path).text and "_pct" not in phone.get(path).text
        assert "sleep_quality_pct" in script.get(path).text


def test_an_excluded_day_is_left_out_with_its_night_after_midnight(practice, batch, script):
    set_excluded(member=practice.member, day=DAY, excluded=True)
    for path in ("days", "events"):
        assert [row["date"] for row in script.all(f"members/{practice.member.pk}/{path}/")] == ["2026-06-05"]


def test_each_look_by_a_coachs_token_is_logged_under_their_name(mined, phone, script):
    sent, member = mined.approve(mined.finding()), f"members/{mined.member.pk}"
    for path, what in (
        (f"{member}/days/", "days"),
        (f"{member}/events/", "events"),
        (f"{member}/uploads/", "uploads"),
        (f"{member}/recommendations/", "advice"),
        (f"recommendations/{sent.pk}/", "advice"),
        ("findings/", "findings"),
        (f"findings/{mined.finding().pk}/", "findings"),
        ("reviews/", "findings"),
    ):
        phone.get(path)
        assert not mined.member.accesses.exists()
        script.get(path)
        assert list(mined.member.accesses.values_list("viewer__name", "what")) == [("Cleo", what)]
        mined.member.accesses.all().delete()


def test_advice_from_data_that_is_no_longer_shared_leaves_every_list(mined, script):
    finding = mined.finding("rule")
    sent = mined.approve(finding)
    assert [row["recommendation"]["id"] for row in script.all("reviews/", decision="approved")] == [sent.pk]
    assert [row["id"] for row in script.all("findings/", state="approved", type="rule")] == [finding.pk]
    share(mined.member, kinds=Kind.ACTIVITY)
    assert not script.all("reviews/") and not script.all("findings/", state="approved")
    assert not script.all(f"members/{mined.member.pk}/recommendations/")
    for path in (f"findings/{finding.pk}/", f"recommendations/{sent.pk}/"):
        assert script.get(path).status_code == 404


def test_advice_stays_withheld_when_its_finding_is_mined_again_from_fewer_kinds(mined, script):
    mined.approve(mined.finding("rule"))
    share(mined.member, kinds=Kind.ACTIVITY)
    mined.member.findings.update(kinds=Kind.ACTIVITY)
    assert not script.all("reviews/")


def test_days_that_arrive_between_pages_repeat_nothing(practice, phone):
    give_days(practice.member, patterned_days(25))
    earlier = iter(range(100, 200))

    def add_history(rows):
        give_days(practice.member, {LAST_DAY - timedelta(next(earlier)): {"steps": 1}})

    dates = [day["date"] for day in phone.all("~/days/", add_history, page_size=10)]
    assert dates == [f"2026-06-{day:02}" for day in range(4, 29)]
    assert len(phone.all("~/days/", since="2026-06-20", until="2026-06-22")) == 3


def test_a_script_that_reviews_each_page_skips_no_finding(desk, script):  # noqa: F811
    def reject(rows):
        for row in rows:
            script.post(f"findings/{row['id']}/review/", {"decision": "reject", "reason": "known"})

    queue = [row["id"] for row in script.all("findings/", member=desk.member.pk)]
    assert len(queue) == 3 and [row["id"] for row in script.all("findings/", reject, page_size=1)] == queue
    assert [row["finding"] for row in script.all("reviews/", decision="rejected")] == queue[::-1]


def test_a_page_has_a_limit_and_a_bad_filter_or_cursor_is_named(practice):
    give_days(practice.member, patterned_days(120))
    app = as_member(practice.member, "read")
    page = app.get("~/days/", page_size=500).json()
    assert (page["count"], len(page["results"])) == (120, 100)
    assert list(app.get("~/days/", since="May").json()) == ["since"]
    assert list(app.get("~/days/", page=2).json()) == ["page"]
    for path in ("~/days/", "~/events/"):
        assert app.get(path, cursor=b64encode(b"p=soon").decode()).json() == {"detail": "Invalid cursor"}
