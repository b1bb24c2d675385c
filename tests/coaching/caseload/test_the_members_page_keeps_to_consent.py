import re
from datetime import date, timedelta

from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.services.members import assign_coach
from coaching.caseload.selectors.calendar import weeks_of_nights
from coaching.caseload.selectors.trends import trends
from coaching.caseload.tabs import SECTIONS
from coaching.review.selectors.habit_map import habit_map
from coaching.routines.selectors.calendar import DAY_KINDS
from coaching.today.selectors.my_week import week_until
from devices.metrics import NIGHT_SHIFT
from devices.services.days import set_excluded
from insights.models.routines import Routine
from insights.services.mining import mine_member
from tests.practice import LAST_DAY, give_days, patterned_days, share, signed_in

TABS = ("", "trends/", "findings/", "advice/", "report/")


def tabs(coach, member):
    client = signed_in(coach)
    pages = [client.get(f"/members/{member.pk}/{tab}") for tab in TABS]
    assert {page.status_code for page in pages} == {200}
    return [page.text for page in pages]


def test_a_member_with_no_data_has_every_tab_and_each_look_is_logged(practice):
    tabs(practice.coach, practice.member)
    looks = set(practice.member.accesses.values_list("what", flat=True))
    assert looks >= {"overview", "trends", "findings", "advice", "report"}


def test_no_tab_shows_a_kind_that_has_just_been_withdrawn(mined):
    words = ("Resting heart rate", "bpm", "Time asleep", 'class="calendar"')
    assert all(word in "".join(tabs(mined.coach, mined.member)) for word in words)
    share(mined.member, kinds=Kind.ACTIVITY | Kind.HABITS)
    assert not [word for word in words if word in "".join(tabs(mined.coach, mined.member))]


def test_a_note_is_for_its_writer_alone_and_is_not_printed(practice):
    member = practice.member
    signed_in(practice.coach).post(f"/members/{member.pk}/", {"note": "", "text": "<b>Grieving"})
    assert ["&lt;b&gt;Grieving" in page for page in tabs(practice.coach, member)] == [True, *[False] * 4]
    assign_coach(member=member, coach=practice.other_coach)
    share(member)
    assert "Grieving" not in "".join(tabs(practice.other_coach, member))
    path = f"/members/{member.pk}/notes/{member.notes.get().pk}/delete/"
    assert signed_in(practice.other_coach).post(path).status_code == 404


def test_the_map_tells_real_from_none_from_too_little_data(mined):
    def cells():
        mined.member.refresh_from_db()
        found = habit_map(mined.member, EVERYTHING)
        return {
            (lever.key, o): cell
            for lever, row in found.rows
            for o, cell in zip(found.outcomes, row, strict=True)
        }

    give_days(mined.member, patterned_days(365))
    mine_member(mined.member)
    assert cells()["alcohol", "resting_hr"] == "real"
    assert cells()["alcohol", "sleep_minutes"] == cells()["steps", "resting_hr"] == "none"
    give_days(mined.other_member, patterned_days(30))
    mine_member(mined.other_member)
    mined.member = mined.other_member
    assert "none" not in cells().values() and cells()["steps", "resting_hr"] == "unsure"


def test_the_calendar_puts_each_night_on_its_weekday_and_leaves_out_excluded_ones(practice):
    wednesday, friday, monday = date(2026, 6, 17), date(2026, 6, 19), date(2026, 6, 22)
    days = {
        wednesday: {"sleep_minutes": 330},
        friday: {"sleep_minutes": 400},
        monday: {"in_bed_minutes": 485},
    }
    give_days(practice.member, days)
    set_excluded(member=practice.member, day=friday, excluded=True)
    weeks = weeks_of_nights(practice.member, EVERYTHING)
    drawn = {
        (row, column): (night.length, night.poor, night.only_in_bed)
        for row, week in enumerate(weeks)
        for column, night in enumerate(week)
        if night.minutes
    }
    assert drawn == {(0, 2): ("5 h 30", True, False), (1, 0): ("8 h 05", False, True)}


def test_a_range_of_bedtimes_crosses_midnight_and_weight_is_in_the_members_units(practice):
    days = {day: {"bedtime": (1410, 30)[day.toordinal() % 2], "weight_kg": 100} for day in patterned_days(40)}
    give_days(practice.member, days)
    practice.member.imperial = True
    bedtime, weight = trends(practice.member, EVERYTHING, 30)
    assert bedtime.normal == "23:30 to 00:30"
    assert (weight.week, weight.normal, weight.chart["smooth"][-1]) == ("220.5 lb", "", 220.46)


def test_five_tabs_lead_to_every_page_that_has_something_shared(practice):
    def reached():
        client, found, waiting = signed_in(practice.coach), set(), {f"/members/{practice.member.pk}/"}
        while waiting:
            found.add(path := waiting.pop())
            rows = re.findall(r'<nav class="(?:sub)?tabs".*?</nav>', client.get(path).text, re.DOTALL)
            assert rows[0].count("<a ") == 5 and rows[0].count("aria-current") == 1
            waiting |= set(re.findall(r'href="(.*?)"', "".join(rows))) - found
        return found

    def paths(*routes):
        return {reverse(route, args=[practice.member.pk]) for route in routes}

    everything = paths(*(page.route for pages in SECTIONS.values() for page in pages))
    assert everything - reached() == paths("training", "good_nights", "member_routine", "member_measures")
    give_days(practice.member, {LAST_DAY: {"sleep_minutes": 400, "exercise_minutes": 30}})
    Routine.objects.create(
        member=practice.member, revision=0, day_kinds={str(LAST_DAY): next(iter(DAY_KINDS))}
    )
    assert everything - reached() == paths("member_measures")
    share(practice.member, kinds=Kind.SLEEP, coach_may_upload=False)
    assert everything - reached() == paths("member_measures", "training", "member_routine", "upload")


def test_the_usual_bedtime_leaves_out_night_shifts(practice):
    nights = [{"bedtime": 1380, NIGHT_SHIFT: 0}, {"bedtime": 540, NIGHT_SHIFT: 1}]
    give_days(practice.member, {LAST_DAY - timedelta(back): nights[back % 2] for back in range(70)})
    (bedtime,) = trends(practice.member, EVERYTHING, 30)
    assert (bedtime.week, bedtime.normal) == ("23:00", "23:00 to 23:00")


def test_coach_and_member_read_the_same_bedtime_for_a_week(practice):
    times = (1380, 1380, 1380, 1380, 1410, 30, 180)
    give_days(practice.member, {LAST_DAY - timedelta(n): {"bedtime": at} for n, at in enumerate(times)})
    (for_coach,), (for_member,) = (
        trends(practice.member, EVERYTHING, 30),
        week_until(practice.member, LAST_DAY),
    )
    assert for_coach.week == for_member.average == "23:00"
