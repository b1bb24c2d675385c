from datetime import datetime, time, timedelta

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Consent
from coaching.advice.gate import open_advice
from coaching.advice.services.sending import Sending, withdraw, write_own
from coaching.trials.models import Followed, FollowUp
from coaching.trials.selectors.current import questions
from coaching.trials.selectors.results import follow_up_flags
from coaching.trials.selectors.what_works import follow_up_counts
from coaching.trials.services.follow_ups import decide
from insights.catalogue.guidelines import GUIDELINES
from tests.coaching.lists import needs_me
from tests.coaching.notices.conftest import recommend
from tests.coaching.trials.story import START, advise, confirm, go_to, live, plan, read
from tests.practice import give_days, join, share, signed_in


@pytest.fixture
def finished(mined, clock):
    advise(mined)
    live(mined.member, [0] * 28)
    go_to(clock, 28)
    return FollowUp.objects.get()


def act(practice, follow_up, **body):
    return signed_in(practice.coach).post(reverse("act_on_follow_up", args=[follow_up.pk]), body)


def due(coach):
    return [reason for each in needs_me(coach) for reason in each.news if "follow-up is due" in reason.text]


def test_the_verdict_comes_after_four_weeks_and_then_stays(mined, clock):
    advise(mined)
    live(mined.member, [0] * 28)
    go_to(clock, 27)
    page = reverse("follow_up", args=[FollowUp.objects.get().pk])
    assert "Under way" in read(mined.coach, page) and "27 of 27" in read(mined.coach, page)
    assert not due(mined.coach)
    go_to(clock, 28)
    follow_up = FollowUp.objects.get()
    assert follow_up.verdict == "helped" and due(mined.coach)
    assert follow_up.result["outcomes"][0]["effect"]["size"] == pytest.approx(3, abs=1)
    assert "bpm lower than was to be expected" in read(mined.coach, page)
    assert "causes" not in read(mined.coach, page)
    live(mined.member, [3] * 28)
    go_to(clock, 30)
    assert FollowUp.objects.get().result == follow_up.result


@pytest.mark.parametrize(("day", "hour", "flagged"), [(1, 0, False), (0, 23, True)])
def test_other_advice_is_dated_on_the_members_clock_whoever_looks(mined, finished, day, hour, flagged):
    sent = datetime.combine(finished.end + timedelta(day), time(hour, 30), mined.member.zone)
    recommend(mined, released_at=sent)
    for viewers_zone in ("America/Los_Angeles", "Asia/Tokyo"):
        with timezone.override(viewers_zone):
            assert any("Other advice" in flag for flag in follow_up_flags(finished)) == flagged


def test_a_member_reads_a_result_once_it_is_shared_and_keeps_it_if_its_advice_is_withdrawn(mined, finished):
    page = reverse("follow_up", args=[finished.pk])
    assert signed_in(mined.member).get(page).status_code == 404
    assert "helped" not in read(mined.member, reverse("my_results"))
    act(mined, finished, share="")
    assert "It seems to have helped" in read(mined.member, page)
    assert mined.member.user.notices.filter(path=page).count() == 1
    withdraw(recommendation=mined.member.recommendations.get(), coach=mined.coach)
    for reader in (mined.member, mined.coach):
        assert "It seems to have helped" in read(reader, page) and "Withdrawn" in read(reader, page)


@pytest.mark.parametrize("kind", [Kind.HABITS, Kind.RECOVERY])
def test_a_coach_loses_a_result_with_either_kind_of_data_behind_it(mined, finished, kind):
    share(mined.member, kinds=EVERYTHING & ~kind)
    assert signed_in(mined.coach).get(reverse("follow_up", args=[finished.pk])).status_code == 404
    assert "helped" not in read(mined.coach, reverse("member_results", args=[mined.member.pk]))
    assert act(mined, finished, share="").status_code == 404 and not due(mined.coach)


@pytest.mark.parametrize(("decision", "still_open"), [("continued", 1), ("retired", 0)])
def test_the_coach_continues_or_retires_the_advice_once(mined, finished, decision, still_open):
    body = {decision: finished.parts.get().pk}
    mined.member.recommendations.update(response="trying")
    asked = act(mined, finished, **body).text
    if not still_open:
        assert "this will end" in asked and plan(mined.member).steps
        confirm(signed_in(mined.coach), reverse("act_on_follow_up", args=[finished.pk]), body, asked)
    assert len(plan(mined.member).steps) == still_open and not due(mined.coach)
    assert read(mined.member, reverse("today")).count("What you are trying") == still_open
    assert act(mined, finished, **body).status_code == 409


def test_changed_advice_replaces_the_old_within_the_safe_range(mined, clock, finished):
    page, coach = reverse("change_advice", args=[finished.parts.get().pk]), signed_in(mined.coach)
    assert "safe target" in coach.post(page, {"action": "Less alcohol.", "target": 5}).text
    assert not finished.parts.get().decision
    coach.post(page, {"action": "Less alcohol.", "target": 1})
    go_to(clock, 29)
    assert [each.target for each in open_advice(mined.member)] == [1]
    assert FollowUp.objects.filter(verdict="").count() == 1


def test_better_nights_are_not_credited_to_advice_that_was_not_followed(mined, clock):
    advise(mined)
    live(mined.member, [2] * 28, bpm_a_drink=-3)
    go_to(clock, 28)
    assert FollowUp.objects.get().verdict == "not_followed"


def test_a_new_device_is_not_taken_for_an_effect(mined, clock):
    advise(mined)
    give_days(mined.member, {START + timedelta(n): {"resting_hr": 48 + n % 3} for n in range(28)}, "oura")
    go_to(clock, 28)
    assert FollowUp.objects.get().verdict == "cannot_tell"


def test_too_few_nights_can_be_given_four_more_weeks(mined, clock):
    advise(mined)
    live(mined.member, [0] * 8)
    go_to(clock, 36)
    follow_up = FollowUp.objects.get()
    assert follow_up.verdict == "too_early"
    act(mined, follow_up, continued=follow_up.parts.get().pk)
    live(mined.member, [0] * 20, START + timedelta(36))
    go_to(clock, 56)
    assert FollowUp.objects.get().verdict == "helped"


@pytest.mark.parametrize("withdrawn", [False, True])
def test_too_early_stays_shared_when_it_goes_on_and_the_next_verdict_waits_for_the_coach(
    mined, clock, withdrawn
):
    advice = advise(mined)
    live(mined.member, [0] * 8)
    go_to(clock, 36)
    early = FollowUp.objects.get()
    act(mined, early, share="")
    act(mined, early, continued=early.parts.get().pk)
    if withdrawn:
        withdraw(recommendation=advice, coach=mined.coach)
    live(mined.member, [0] * 20, START + timedelta(36))
    go_to(clock, 56)
    for reader in (mined.member, mined.coach):
        page = read(reader, reverse("follow_up", args=[early.pk]))
        assert "Too early to tell" in page and f"“{advice.title}” was given four more weeks" in page
    assert advice.title in read(mined.member, reverse("my_results"))
    later = FollowUp.objects.exclude(pk=early.pk)
    assert [each.verdict for each in later] == ([] if withdrawn else ["helped"])
    for each in later:
        assert signed_in(mined.member).get(reverse("follow_up", args=[each.pk])).status_code == 404


def test_overlapping_advice_gets_one_verdict_and_declined_advice_none(mined, clock):
    advise(mined)
    go_to(clock, 9)
    advise(mined, "daily_steps")
    declined = advise(mined, "last_coffee")
    go_to(clock, 10)
    declined.response = "declined"
    declined.save()
    live(mined.member, [0] * 38)
    go_to(clock, 37)
    assert not FollowUp.objects.get().verdict
    go_to(clock, 46)
    follow_up = FollowUp.objects.get()
    assert (follow_up.verdict, follow_up.end) == ("helped", START + timedelta(37))
    assert "These 2 recommendations overlap" in read(mined.coach, reverse("follow_up", args=[follow_up.pk]))


def test_cairn_asks_only_where_the_data_cannot_tell(mined, clock):
    advise(mined)
    live(mined.member, [0])
    go_to(clock, 1)
    assert not questions(mined.member, START + timedelta(1))
    go_to(clock, 2)
    assert "did Tuesday fit your aim of days without alcohol?" in read(mined.member, reverse("today"))
    body = {"lever": "alcohol", "date": START + timedelta(1), "kept": "no"}
    signed_in(mined.member).post(reverse("adherence_answer"), body)
    assert not questions(mined.member, START + timedelta(2))
    assert "1 of 2 known" in read(mined.coach, reverse("follow_up", args=[FollowUp.objects.get().pk]))


def test_illness_rests_the_plan_is_left_out_and_flags_the_result(mined, clock):
    advise(mined)
    live(mined.member, [0] * 5 + [6] * 5 + [0] * 18)
    go_to(clock, 5)
    mark = {"reason": "illness", "first": START + timedelta(5)}
    signed_in(mined.member).post(reverse("pause", args=[mined.member.pk]), mark)
    assert not plan(mined.member).plan.steps
    assert "resting for illness" in read(mined.member, reverse("today"))
    go_to(clock, 10)
    signed_in(mined.member).post(reverse("end_pause", args=[mined.member.pk, mined.member.pauses.get().pk]))
    assert plan(mined.member).steps
    go_to(clock, 28)
    page = read(mined.coach, reverse("follow_up", args=[FollowUp.objects.get().pk]))
    assert "Illness was marked" in page and "23 of 23" in page and "seems to have helped" in page


def test_the_lead_sees_counts_only_once_five_pooling_members_are_in_them(mined, clock):
    others = [join(f"Extra{n}", mined.coach) for n in range(4)]
    for member in (mined.member, *others):
        words = {"title": "Dry", "text": "", "action": "Go dry."}
        write_own(member=member, coach=mined.coach, guideline=GUIDELINES["dry_evenings"], **words)
        live(member, [0] * 28)
    go_to(clock, 28)
    assert follow_up_counts() == {
        "Alcohol": {"finished": 5, "known": 5, "followed": 5, "judged": 1, "helped": 1}
    }
    page = read(mined.lead, reverse("what_works"))
    assert "5 of 5" in page and "Mia" not in page and "1 of 1" not in page
    share(others[0], pooling=False)
    assert follow_up_counts() == {}


def test_continuing_one_of_two_recommendations_still_gets_four_more_weeks(mined, clock):
    advise(mined)
    advise(mined, "daily_steps")
    live(mined.member, [0] * 8)
    go_to(clock, 36)
    follow_up = FollowUp.objects.get()
    dry, walk = follow_up.parts.all()
    act(mined, follow_up, continued=dry.pk)
    asked, path = (
        act(mined, follow_up, retired=walk.pk).text,
        reverse("act_on_follow_up", args=[follow_up.pk]),
    )
    confirm(signed_in(mined.coach), path, {"retired": walk.pk}, asked)
    live(mined.member, [0] * 20, START + timedelta(36))
    go_to(clock, 64)
    assert FollowUp.objects.get().verdict == "helped"


@pytest.mark.parametrize(("reason", "flagged"), [("medication", True), ("travel", False)])
def test_new_medication_in_the_earlier_weeks_flags_the_result(mined, finished, reason, flagged):
    mined.member.pauses.create(reason=reason, first=START - timedelta(50), last=START - timedelta(45))
    assert ("was marked from" in read(mined.coach, reverse("follow_up", args=[finished.pk]))) is flagged


def test_a_habit_that_was_not_recorded_before_gets_no_credit_for_its_better_nights(mined, clock):
    """A drink does raise this member's pulse, but they drink just as they always did."""
    member, random = join("Nia", mined.coach), np.random.default_rng(3)
    words = {"title": "Dry", "text": "", "action": "Go dry."}
    write_own(member=member, coach=mined.coach, guideline=GUIDELINES["dry_evenings"], **words)
    days = {}
    for n in range(-112, 28):
        drinks = 2 * (n % 4 == 0)
        pulse = {"resting_hr": round(random.normal(55, 2) + 2 * drinks - 0.7 * (n >= 0), 1)}
        days[START + timedelta(n)] = pulse | ({"alcohol_drinks": drinks} if n >= 0 else {})
    give_days(member, days)
    go_to(clock, 28)
    assert FollowUp.objects.get().verdict == "no_sign"


@pytest.mark.parametrize(
    ("consent", "verdict"),
    [({}, "no_sign"), ({"pooling": False}, "helped"), ({"kinds": Kind.SLEEP}, "helped")],
    ids=["pooled", "not pooled", "no heart data shared"],
)
def test_a_holiday_that_calms_everyone_is_not_put_down_to_advice(practice, clock, consent, verdict):
    random = np.random.default_rng(5)
    everyone = np.repeat(random.normal(0, 1.5, 35), 4) - 4 * (np.arange(140) >= 112)
    others = [join(f"Other{number}", practice.coach) for number in range(10)]
    Consent.objects.filter(member=others[0]).update(**consent)
    for member in (practice.member, *others):
        pulses = (60 + everyone + random.normal(0, 1, 140)).round(1)
        days = {START + timedelta(n - 112): {"resting_hr": pulse} for n, pulse in enumerate(pulses.tolist())}
        give_days(member, days)
    words = {"title": "Dry", "text": "", "action": "Go dry."}
    write_own(member=practice.member, coach=practice.coach, guideline=GUIDELINES["dry_evenings"], **words)
    go_to(clock, 28)
    assert FollowUp.objects.get().verdict == verdict


def test_advice_to_a_whole_group_is_not_put_down_to_its_dates(practice, clock):
    random = np.random.default_rng(5)
    everyone = np.repeat(random.normal(0, 1, 35), 4) - 4 * (np.arange(140) >= 112)
    for member in (practice.member, *(join(f"Other{number}", practice.coach) for number in range(10))):
        pulses = (60 + everyone + random.normal(0, 1, 140)).round(1)
        days = {START + timedelta(n - 112): {"resting_hr": pulse} for n, pulse in enumerate(pulses.tolist())}
        give_days(member, days)
        words = {"title": "Dry", "text": "", "action": "Go dry."}
        write_own(member=member, coach=practice.coach, guideline=GUIDELINES["dry_evenings"], **words)
    go_to(clock, 28)
    gains = [each.result["outcomes"][0]["effect"]["size"] for each in FollowUp.objects.all()]
    assert gains == pytest.approx([4] * 11, abs=1.2)


def test_advice_for_the_weekend_is_judged_on_weekends(practice, clock):
    dates = [START + timedelta(n) for n in range(-112, 56)]
    noise = np.random.default_rng(5).normal(0, 1, len(dates)).round(1).tolist()
    drinks = [2 * (day.weekday() in (4, 5) and day < START) for day in dates]
    days = {
        day: {"alcohol_drinks": had, "resting_hr": 55 + 2 * had + chance}
        for day, had, chance in zip(dates, drinks, noise, strict=True)
    }
    give_days(practice.member, days)
    words = {"title": "Dry", "text": "", "action": "Go dry.", "sending": Sending(weekdays=(4, 5))}
    write_own(member=practice.member, coach=practice.coach, guideline=GUIDELINES["dry_evenings"], **words)
    go_to(clock, 28)
    assert FollowUp.objects.get().verdict == "too_early"  # after eight such nights
    decide(part=Followed.objects.get(), coach=practice.coach, decision=Followed.Decision.CONTINUED)
    go_to(clock, 56)
    follow_up = FollowUp.objects.get()
    assert follow_up.verdict == "helped"
    assert follow_up.result["outcomes"][0]["effect"]["size"] == pytest.approx(4, abs=1)
    assert "Only the days of the week" in read(practice.coach, reverse("follow_up", args=[follow_up.pk]))


def test_a_habit_with_no_earlier_record_is_not_said_to_have_changed(practice, clock):
    advise(practice)
    live(practice.member, [0] * 28)
    practice.member.days.filter(date__lt=START).delete()
    go_to(clock, 28)
    page = read(practice.coach, reverse("follow_up", args=[FollowUp.objects.get().pk]))
    assert "Mostly kept" in page and "The habit changed" not in page


@pytest.mark.parametrize(("after_end", "flagged"), [(-7, True), (1, False)])
def test_a_sleep_schedule_in_those_weeks_is_flagged(mined, finished, after_end, flagged):
    first = finished.end + timedelta(after_end)
    mined.member.sleep_schedules.create(coach=mined.coach, bedtime=time(0), rise_time=time(6), first=first)
    assert any("sleep schedule" in flag for flag in follow_up_flags(finished)) == flagged
