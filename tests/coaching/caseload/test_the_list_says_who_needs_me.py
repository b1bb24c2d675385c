from datetime import time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member
from coaching.caseload.models import Case
from coaching.caseload.services.summaries import refresh_summaries
from coaching.intake.services import save_intake
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from devices.services.imports import correct_day
from devices.services.roster import add_shifts
from tests.coaching.lists import needs_me
from tests.practice import LAST_DAY, give_days, join, share, signed_in

pytestmark = pytest.mark.usefixtures("clock")


def give(member, last=LAST_DAY, **columns):
    """Each column ends on `last`."""
    days = {}
    for name, values in columns.items():
        for back, value in enumerate(reversed(values)):
            days.setdefault(last - timedelta(back), {})[name] = value
    give_days(member, days, "oura")
    refresh_summaries()


def fall_ill(member):
    give(member, hrv_ms=[48, 52, 50, 46, 54, 50] * 10 + [30] * 3, sleep_minutes=[450] * 63)


def news(coach):
    return [reason.text for standing in needs_me(coach) for reason in standing.news]


def see(practice):
    (standing,) = needs_me(practice.coach)
    signed_in(practice.coach).post(f"/members/{practice.member.pk}/seen/", {"marks": standing.marks})


def test_members_are_ranked_with_reasons_in_words(practice):
    coach = practice.coach
    calm, quiet, due, ill, writer, sleepless, drowsy = (join(name, coach) for name in "ABCDEFG")
    give(calm, sleep_minutes=[450] * 100)
    give(quiet, LAST_DAY - timedelta(5), sleep_minutes=[450] * 10)
    fall_ill(ill)
    give(sleepless, sleep_minutes=[300, 450] * 50)
    Case.objects.create(member=due, coach=coach, next_check_in=LAST_DAY)
    Case.objects.create(member=calm, coach=coach, next_check_in=LAST_DAY + timedelta(2))
    send_message(side=Side(writer), text="Hello")
    save_intake(member=drowsy, answers={"dozes_driving": True})
    assert [(one.member, one.news[0].text.replace("\xa0", " ")) for one in needs_me(coach)] == [
        (drowsy, "Reports dozing off while driving. Suggest that they see a doctor soon."),
        (
            sleepless,
            "Poor sleep on 45 of 90 nights in the three months to 28 Jun 2026, most often under 6 hours "
            "asleep. If they feel it by day, suggest a doctor. This is not a diagnosis.",
        ),
        (writer, "A message has waited 1 minute for your answer."),
        (ill, "HRV has been below their usual range for 3 nights: about 30 ms, against 46 to 54 ms."),
        (due, "You asked to be reminded of them on 28 Jun 2026."),
        (quiet, "Nothing from their devices for 6 days."),
    ]


def test_a_kind_that_is_no_longer_shared_goes_before_any_sweep(practice):
    fall_ill(practice.member)
    coach = signed_in(practice.coach)
    assert "HRV" in coach.get("/members/").text
    share(practice.member, kinds=EVERYTHING & ~Kind.RECOVERY)
    assert "HRV" not in coach.get("/members/").text and "Time asleep" in coach.get("/members/").text
    share(practice.member, kinds=Kind.BODY)
    page = coach.get("/members/").text
    assert "Time asleep" not in page and "Latest data" not in page


def test_seen_lasts_while_the_same_thing_goes_on_and_ends_with_something_new(practice, clock):
    member = practice.member
    fall_ill(member)
    see(practice)
    clock.shift(timedelta(1))
    give(member, LAST_DAY + timedelta(1), hrv_ms=[31], sleep_minutes=[450])
    assert not news(practice.coach)
    clock.shift(timedelta(13))
    give(member, LAST_DAY + timedelta(14), hrv_ms=[48, 52] * 5 + [25] * 3, sleep_minutes=[450] * 13)
    assert "about 25 ms" in news(practice.coach)[0]


def test_what_arrives_while_the_page_is_open_is_not_marked_as_seen(practice):
    send_message(side=Side(practice.member), text="One")
    (shown,) = needs_me(practice.coach)
    send_message(side=Side(practice.member), text="Two")
    signed_in(practice.coach).post(f"/members/{practice.member.pk}/seen/", {"marks": shown.marks})
    assert len(news(practice.coach)) == 1


def test_typed_values_and_a_phones_steps_do_not_hide_a_silent_ring(practice):
    give(practice.member, LAST_DAY - timedelta(6), sleep_minutes=[450] * 10)
    correct_day(member=practice.member, day=LAST_DAY, values={"sleep_minutes": 400})
    give(practice.member, steps=[8000] * 5)
    assert news(practice.coach) == ["No sleep data for 7 days."]


def test_an_old_export_is_a_quiet_device_and_no_departure(practice, clock):
    fall_ill(practice.member)
    clock.shift(timedelta(30))
    assert news(practice.coach) == ["Nothing from their devices for 31 days."]


def test_a_sweep_with_nothing_new_is_one_query(practice, django_assert_num_queries):
    fall_ill(practice.member)
    with django_assert_num_queries(1):
        refresh_summaries()


def test_no_list_makes_more_queries_for_more_members(mined):
    def counts():
        refresh_summaries()
        for who, path in ((mined.coach, "/members/"), (mined.lead, "/people/"), (mined.lead, "/practice/")):
            client = signed_in(who)
            client.get(path)  # the first look of a day is logged
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            yield len(queries)

    def add(name):
        member = join(name, mined.coach)
        fall_ill(member)
        save_intake(member=member, answers={"snores": True, "pregnant": True})
        send_message(side=Side(member), text="Hello")
        Case.objects.create(member=member, coach=mined.coach, group=name, next_check_in=LAST_DAY)
        Member.objects.create(handle=f"history-{name}", name=name, coach=mined.coach)

    add("A")
    few = list(counts())
    for name in "BCDEF":
        add(name)
    assert list(counts()) == few


def test_an_uploaded_diary_is_no_silent_device_and_a_roster_is_no_sign_of_life(practice, clock):
    mia = practice.member
    give_days(mia, {LAST_DAY - timedelta(10): {"sleep_minutes": 400}})
    correct_day(member=mia, day=LAST_DAY, values={"sleep_minutes": 400})
    refresh_summaries()
    assert not news(practice.coach)
    assert "Latest data yesterday" in signed_in(practice.coach).get("/members/").text
    clock.shift(timedelta(5))
    add_shifts(member=mia, dates=[LAST_DAY + timedelta(4)], starts=time(20), ends=time(6))
    refresh_summaries()
    assert news(practice.coach) == ["No data for 6 days."]


def test_someone_who_has_given_up_their_ring_and_checks_in_is_not_quiet(practice):
    give(practice.member, LAST_DAY - timedelta(40), sleep_minutes=[450] * 10)
    correct_day(member=practice.member, day=LAST_DAY, values={"sleep_minutes": 400})
    refresh_summaries()
    assert not news(practice.coach)


@pytest.mark.parametrize(("latency", "told"), [(15, ""), (50, "over 30 minutes to fall asleep")])
def test_nights_that_a_schedule_cut_short_are_no_reason_for_a_doctor(practice, latency, told):
    times = {"bedtime": time(0), "rise_time": time(6), "first": LAST_DAY - timedelta(40)}
    practice.member.sleep_schedules.create(coach=practice.coach, **times)
    give(practice.member, sleep_minutes=[330] * 100, sleep_latency_minutes=[latency] * 100)
    assert [told in text for text in news(practice.coach)] == ([True] if told else [])
