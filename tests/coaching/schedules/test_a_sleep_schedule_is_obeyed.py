import json
from datetime import date, time, timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from accounts.refusal import Refused
from accounts.services.members import assign_coach
from coaching.advice.models import State
from coaching.advice.selectors.state import state_of
from coaching.advice.services.sending import write_own
from coaching.bedroom.selectors import night_ahead
from coaching.diary.models import CheckInSettings
from coaching.diary.services import check_ins
from coaching.diary.services.reminders import remind_to_check_in
from coaching.intake.services import save_intake
from coaching.notices.models import Notice, NoticeChoices
from coaching.notices.quiet_hours import QuietHours
from coaching.plan.selectors.tonight import tonight
from coaching.schedules.cautions import cautions_before
from coaching.schedules.services import set_schedule
from devices.clocks import minutes_between
from devices.models.sleep_schedules import minutes_from
from devices.selectors.schedule import Schedule, open_schedule
from devices.services.roster import add_shifts
from insights.catalogue.guidelines import GUIDELINES
from tests.coaching.diary.conftest import DAY, at, values
from tests.practice import give_days, share, signed_in

USUAL = {"bedtime": 21 * 60 + 55, "wake_time": 7 * 60, "in_bed_minutes": 545, "sleep_minutes": 365}
# 6 h in bed, less 20 min to fall asleep, 25 awake and 15 after the last waking, is 5 h asleep.
NIGHT = {"bedtime": "00:30", "fell_asleep": "00:50", "wake_time": "06:15", "got_up": "06:30"}
TIMES = {"bedtime": "00:30", "rise_time": "06:30", "diary_first": "on"}


@pytest.fixture
def clock():
    with time_machine.travel(at("12:00").timestamp()) as traveller:
        yield traveller


@pytest.fixture
def mia(practice, clock):
    give_days(practice.member, {DAY - timedelta(back): USUAL for back in range(1, 8)}, "oura")
    return practice.member


def schedule(member, bed=time(0, 30), rise=time(6, 30), diary_first=True):
    cautions = cautions_before(member, minutes_from(bed, rise))
    read = cautions.token if cautions else ""
    set_schedule(
        member=member, coach=member.coach, bedtime=bed, rise_time=rise, diary_first=diary_first, read=read
    )


def tell(member, day=DAY, **answers):
    shown = {"shown": json.dumps({"measured": {}, "habits": []}), "awake_minutes": 25}
    return signed_in(member).post(f"/me/check-in/{day}/", NIGHT | shown | answers)


def change(member, **fields):
    return signed_in(member.coach).post(f"/members/{member.pk}/sleep-schedule/", TIMES | fields)


def advise(member, key):
    each = GUIDELINES[key]
    words = {"title": each.title, "text": each.text, "action": each.action}
    return write_own(member=member, coach=member.coach, guideline=each, **words)


def test_the_plan_is_timed_from_it_and_no_advice_contradicts_it(mia):
    regular = advise(mia, "regular_times")
    advise(mia, "earlier_meal")
    schedule(mia)
    plan = tonight(mia, timezone.now())
    assert plan.schedule.text == "Go to bed no earlier than 00:30, and get up at 06:30"
    assert [step.due for step in plan.steps] == [at("21:30")]
    assert state_of(regular) == State.RESTING
    assert "21:55" not in signed_in(mia).get("/me/plan/", headers={"HX-Request": "1"}).text
    with pytest.raises(Refused, match="sleep schedule"):
        advise(mia, "seven_hours")
    change(mia, end="")
    assert state_of(regular) == State.ACTIVE


def test_words_about_bedtime_are_not_followed_by_another_bedtime(mia):
    write_own(member=mia, coach=mia.coach, title="Later", text="", action="Do not go to bed before 00:30")
    page = signed_in(mia).get("/me/plan/", headers={"HX-Request": "1"}).text
    assert "00:30" in page and "21:55" not in page


def test_quiet_hours_and_the_reminder_follow_it(mia, clock):
    NoticeChoices.objects.create(user=mia.user, quiet_from=time(22), quiet_until=time(8))
    CheckInSettings.objects.create(member=mia, remind=True)
    schedule(mia)
    assert QuietHours.of(mia.user).over_at(at("01:00", 1)) == at("06:30", 1)
    clock.move_to(at("07:01", 1).timestamp())
    remind_to_check_in()
    assert Notice.objects.filter(purpose="check_in").exists()


def test_no_night_is_under_five_and_a_half_hours(mia):
    assert "at least 5 h 30 min" in change(mia, bedtime="01:05").text
    assert not open_schedule(mia)
    schedule(mia, time(1))
    assert minutes_between(*Schedule(mia).sleep(date(2027, 3, 27))) == 330  # the clocks go forward


def test_a_cut_waits_until_the_coach_has_read_whom_it_harms(mia):
    asked = change(mia)
    assert "from 9 h 5 min to 6 h" in asked.text and "epilepsy" in asked.text
    assert not open_schedule(mia)
    change(mia, read=asked.context["cautions"].token)
    assert open_schedule(mia).minutes == 360
    change(mia, bedtime="00:15")  # more time in bed needs no warning
    assert open_schedule(mia).minutes == 375


def test_a_shift_or_an_illness_sets_it_aside(mia):
    schedule(mia)
    add_shifts(member=mia, dates=[DAY], starts=time(22), ends=time(6))
    assert not tonight(mia, timezone.now()).schedule.applies
    mia.pauses.create(first=DAY + timedelta(3), reason="illness")
    assert Schedule(mia).sleep(DAY + timedelta(3))[0] == at("21:55", 3)


def test_the_coach_chooses_between_the_diary_and_the_wearable(mia, clock):
    schedule(mia)
    clock.move_to(at("07:30", 1).timestamp())
    give_days(
        mia, {DAY: {"bedtime": 35, "wake_time": 390, "in_bed_minutes": 355, "sleep_minutes": 340}}, "oura"
    )
    tell(mia)
    night = values(mia)
    assert (night["in_bed_minutes"], night["sleep_minutes"], night["sleep_latency_minutes"]) == (360, 300, 20)
    assert night["sleep_efficiency_pct"] == pytest.approx(83.3, abs=0.1)
    schedule(mia, diary_first=False)
    assert values(mia)["sleep_minutes"] == 340


@pytest.mark.parametrize("slip", [{"fell_asleep": "00:10"}, {"got_up": ""}, {"awake_minutes": ""}])
def test_a_night_that_does_not_add_up_is_refused(mia, clock, slip):
    schedule(mia)
    clock.move_to(at("07:30", 1).timestamp())
    assert tell(mia, **slip).status_code == 409
    assert not mia.check_ins.exists()


def test_the_table_counts_a_sleepless_night_and_a_lie_in(mia, clock):
    schedule(mia)
    clock.move_to(at("09:00", 3).timestamp())
    tell(mia)
    tell(mia, DAY + timedelta(1), fell_asleep="06:15", awake_minutes="")
    tell(mia, DAY + timedelta(2), got_up="08:00")
    page = signed_in(mia.coach).get(f"/sleep-schedule/{mia.pk}/")
    now, before = page.context["weeks"]
    assert (now.in_bed, now.asleep, now.kept, now.judged) == (390, 200, 2, 3)
    assert (before.in_bed, before.asleep, before.source) == (545, 365, "wearable")
    assert "51%" in page.text


def test_the_api_and_the_offline_page_ask_for_the_four_times(mia, clock):
    schedule(mia)
    clock.move_to(at("07:30", 1).timestamp())
    client, path = signed_in(mia), f"/api/v1/members/{mia.pk}/check-ins/{DAY}/"
    assert 'name="got_up"' in client.get(reverse("offline_forms")).text
    assert client.get(path).json()["four_times"]
    saved = client.put(path, NIGHT | {"diary": {"awake_minutes": 25}}, "application/json").json()
    assert NIGHT.items() <= saved.items()
    assert values(mia)["sleep_minutes"] == 300


def test_drowsy_driving_pauses_it_and_alerts_the_coach_once(mia, clock):
    token = change(mia).context["cautions"].token
    change(mia, read=token)
    clock.move_to(at("07:30", 1).timestamp())
    tell(mia, drowsy_driving="on")
    plan = tonight(mia, timezone.now())
    assert not plan.schedule.applies and plan.bedtime == "21:55"
    assert "Reports drowsy driving" in signed_in(mia.coach).get("/", follow=True).text
    assert "reported drowsy driving" in change(mia, read=token).text  # a stale page does not start it again
    assert open_schedule(mia).is_paused
    schedule(mia)
    tell(mia, drowsy_driving="on", rating=2)  # a correction is no new report
    assert not open_schedule(mia).is_paused
    assert Notice.objects.filter(user=mia.coach, purpose="warning").count() == 1


def test_a_coach_who_hears_of_drowsy_driving_can_pause_it(mia):
    schedule(mia)
    page = signed_in(mia).post("/me/messages/", {"text": "I dozed off driving"}, follow=True)
    assert "Pause your sleep schedule" in page.text
    change(mia, pause="")
    assert open_schedule(mia).is_paused and tonight(mia, timezone.now()).bedtime == "21:55"


def test_the_coach_sees_the_nights_from_which_to_work_out_the_first(mia):
    page = signed_in(mia.coach).get(f"/sleep-schedule/{mia.pk}/").text
    assert "9 h 5 min" in page and "6 h 5 min" in page and "67%" in page


def test_the_diary_is_not_asked_for_in_the_middle_of_the_night(mia, clock):
    schedule(mia)
    for hour, asked in (("04:00", False), ("06:00", True)):
        clock.move_to(at(hour, 1).timestamp())
        assert ("Last woke" in signed_in(mia).get("/me/").text) == asked


def test_dozing_at_the_wheel_in_the_intake_pauses_it_too(mia):
    schedule(mia)
    save_intake(member=mia, answers={"dozes_driving": True})
    assert open_schedule(mia).is_paused


def test_it_ends_once_its_coach_cannot_see_the_sleep(mia, practice):
    schedule(mia)
    share(mia, kinds=EVERYTHING & ~Kind.SLEEP)
    assert not open_schedule(mia)
    page = signed_in(mia.coach).get(f"/sleep-schedule/{mia.pk}/").text
    assert "does not share their sleep" in page and "9 h" not in page
    assert "9 h" not in change(mia).text
    share(mia)
    schedule(mia)
    assign_coach(member=mia, coach=practice.other_coach)
    assert not open_schedule(mia)


def test_drowsy_driving_is_heard_though_the_check_in_has_a_slip(mia, clock):
    schedule(mia)
    clock.move_to(at("07:30", 1).timestamp())
    assert tell(mia, drowsy_driving="on", fell_asleep="00:10").status_code == 409
    assert "Paused by a report" in signed_in(mia.coach).get(f"/members/{mia.pk}/").text
    tell(mia, drowsy_driving="on")
    assert Notice.objects.filter(user=mia.coach, purpose="warning").count() == 1


def test_the_bedroom_follows_it(mia):
    schedule(mia)
    night = night_ahead(mia, timezone.now())
    assert night == (DAY, at("00:30", 1), at("06:30", 1))


def test_a_night_kept_to_it_is_not_counted_as_a_bad_one(mia, clock):
    assert "Good nights" in signed_in(mia).get("/me/").text
    schedule(mia)
    clock.move_to(at("07:30", 1).timestamp())
    tell(mia)
    assert "Good nights" not in signed_in(mia).get("/me/").text
    page = signed_in(mia.coach).get(f"/good-nights/{mia.pk}/").text
    assert "0 of 7 were good" in page and "1 night on a" in page


@pytest.mark.parametrize(
    ("words", "worry"),
    [
        ("Nearly nodded off at the wheel!", "drowsy driving"),
        ("Drove home at 8. Could hardly keep my eyes open.", "drowsy driving"),
        ("Some nights I think about ending it all", "thoughts of self-harm"),
        ("I fell asleep quickly, and have a dozen questions", ""),
    ],
)
def test_a_worrying_message_warns_the_coach_and_pauses_nothing(mia, words, worry):
    schedule(mia)
    signed_in(mia).post("/me/messages/", {"text": words})
    assert Notice.objects.get(user=mia.coach).purpose == ("warning" if worry else "message")
    assert (f"may speak of {worry}" in signed_in(mia.coach).get("/members/").text) == bool(worry)
    assert not open_schedule(mia).is_paused


@pytest.mark.parametrize("shared", [True, False])
def test_a_worrying_note_warns_only_a_coach_who_may_read_it_and_pauses_nothing(mia, shared):
    schedule(mia)
    if not shared:
        share(mia, kinds=Kind.SLEEP)
    day, unanswered = timezone.localdate() - timedelta(2), {"measured": {}, "diary": {}, "habits": {}}
    night = {"member": mia, "day": day, "bedtime": None, "wake_time": None, "rating": None, **unanswered}
    check_ins.check_in(**night, note="Fell asleep quickly")
    for _ in range(2):
        check_ins.check_in(**night, note="I think about ending it all")
    warnings = Notice.objects.filter(user=mia.coach, purpose="warning")
    assert ["ending it all" in signed_in(mia.coach).get(each.path).text for each in warnings] == [
        True
    ] * shared
    assert ("note may speak of thoughts of self-harm" in signed_in(mia.coach).get("/members/").text) == shared
    check_ins.check_in(**night, note="Nodded off at the wheel")
    assert warnings.all().count() == 2 * shared and not open_schedule(mia).is_paused


def test_nights_from_a_spreadsheet_are_not_put_down_to_a_wearable(practice, clock):
    give_days(practice.member, {DAY - timedelta(back): USUAL for back in range(1, 8)})
    assert (
        "7 spreadsheet nights" in signed_in(practice.coach).get(f"/sleep-schedule/{practice.member.pk}/").text
    )


def test_the_overview_gives_the_latest_weeks_efficiency(mia, clock):
    schedule(mia)
    clock.move_to(at("08:00", 1).timestamp())
    answers = NIGHT | {"awake_minutes": 25, "shown": json.dumps({"measured": {}, "habits": []})}
    signed_in(mia).post(f"/me/check-in/{DAY}/", answers)
    page = signed_in(mia.coach).get(f"/members/{mia.pk}/").text
    assert "<strong>83%</strong> over 1 night, and kept on 1 of 1" in page
