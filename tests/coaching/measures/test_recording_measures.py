import json
from datetime import date, timedelta
from uuid import uuid4

import pytest
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from cairn.privacy.erasure import erase
from coaching.diary.selectors import questions
from coaching.measures.services.definitions import set_retired
from devices.models import Day
from devices.models.measures import Asking, Measure
from devices.own_measures import forget_measures
from tests.coaching.measures.measured import MIGRAINE, PAIN, WATER, days_ago, measure, run, values_of
from tests.practice import give_days, share, signed_in

NIGHT = {"bedtime": "23:00", "wake_time": "07:00", "shown": json.dumps({"measured": {}, "habits": []})}


def as_coach(practice, **posted):
    return signed_in(practice.coach).post(reverse("member_measures", args=[practice.member.pk]), posted)


def check_in(member, day, answers):
    return signed_in(member).post(reverse("check_in", args=[day]), NIGHT | answers, follow=True)


def tap(member, what, **more):
    return signed_in(member).post(reverse("log"), {"uid": uuid4(), "what": what, **more})


def asked(member, day):
    return [each.metric for each in questions(member, day).measures if each.is_own]


def test_the_check_in_asks_whom_the_coach_chose_and_an_answer_is_of_the_day_that_is_over(practice):
    member, day = practice.member, days_ago(practice.member, 3)
    for line in (MIGRAINE, WATER, PAIN):
        as_coach(practice, act="ask", measure=measure(line).name, every=1)
    assert asked(member, day) == ["own:back_pain", "own:migraine", "own:water"]
    assert asked(practice.other_member, day) == []
    assert 'name="own:migraine"' in signed_in(member).get(reverse("offline_forms")).text

    check_in(member, day, {"own:migraine": 0, "own:water": 4.5, "energy": 4})
    assert values_of(member, "own:migraine") == {day: 0}
    assert values_of(member, "own:water") == {day: 4.5}
    assert values_of(member, "own:back_pain") == {}  # unanswered is unknown
    assert values_of(member, "energy") == {day + timedelta(1): 4}


def test_a_weekly_question_rests_for_six_days_and_a_member_can_turn_it_off(practice):
    member, day = practice.member, days_ago(practice.member, 10)
    as_coach(practice, act="ask", measure=measure(PAIN).name, every=7)
    check_in(member, day, {"own:back_pain": 3})
    assert [n for n in range(9) if asked(member, day + timedelta(n))] == [0, 7, 8]
    signed_in(member).post(reverse("check_in_settings"), {"own_shown": Asking.objects.get().pk})
    assert asked(member, day + timedelta(7)) == []


def test_the_log_adds_up_a_habit_within_its_range(practice):
    member = practice.member
    measure(WATER)
    assert [tap(member, "own:water", amount=n).status_code for n in (2, 3, 16, "")] == [302, 302, 409, 409]
    assert list(values_of(member, "own:water").values()) == [5]


def test_an_unknown_or_retired_measure_is_named_and_what_a_phone_kept_is_not_lost(practice):
    member, day = practice.member, days_ago(practice.member, 3)
    set_retired(name=measure(MIGRAINE).name, retired=True)
    assert "no measure called own:hives" in tap(member, "own:hives").text
    assert "has been retired" in tap(member, "own:migraine").text
    assert tap(member, "own:migraine", at=timezone.now() - timedelta(minutes=5)).status_code == 302
    assert "your answer is kept" in check_in(member, day, {"own:migraine": 1}).text
    assert list(values_of(member, "own:migraine").values()) == [1, 1]


def test_a_spreadsheet_gives_measures_by_name_or_by_mapping_and_is_told_of_the_rest(practice, tmp_path):
    measure(MIGRAINE), measure("quiet_hours --role habit --better more --range 0 600 --unit min")
    set_retired(name=measure(PAIN).name, retired=True)
    path = tmp_path / "diary.csv"
    path.write_text("date,Head,own:quiet_hours,own:back_pain,own:hives\n2026-03-02,yes,8,4,1\n")
    said = run("import_data", path, "--member", "mia", "--column", "Head=own:migraine")
    assert Day.objects.get().values == {"own:migraine": 1, "own:quiet_hours": 8, "own:back_pain": 4}
    assert "no measure called own:hives" in said
    assert "“Back pain” (own:back_pain) has been retired" in said
    with pytest.raises(CommandError, match="no measure called own:head"):
        run("import_data", path, "--member", "mia", "--column", "Head=own:head")


def test_a_coach_enters_corrects_and_removes_a_score_only_while_its_kind_is_shared(practice):
    member, day = practice.member, days_ago(practice.member, 2)
    name = measure("score --role outcome --better less --range 0 28 --kind body").name
    for value in (15, 17, 29):
        as_coach(practice, act="enter", measure=name, day=day, value=value)
    assert values_of(member, name) == {day: 17}
    assert "Entered by the coach" in signed_in(member).get(reverse("day", args=[member.pk, day])).text

    share(member, kinds=EVERYTHING & ~Kind.BODY)
    assert as_coach(practice, act="enter", measure=name, day=day, value=3).status_code == 409
    for page in ("member_measures", "days", "member_trends"):
        assert "Score" not in signed_in(practice.coach).get(reverse(page, args=[member.pk])).text
    share(member)
    as_coach(practice, act="enter", measure=name, day=day, remove=1)
    assert values_of(member, name) == {}


def test_a_tag_becomes_a_measure_with_its_history_and_whatever_comes_under_it_later(practice):
    member, (first, second, third) = practice.member, (days_ago(practice.member, n) for n in (9, 8, 7))
    give_days(member, {first: {"tag:bad_head": 1, "tag:alcohol": 1}})
    give_days(practice.other_member, {first: {"tag:bad_head": 1}})
    check_in(member, second, {"tag:bad_head": "on"})
    name = measure(MIGRAINE).name
    assert as_coach(practice, act="turn", tag="tag:alcohol", measure=name).status_code == 409
    assert as_coach(practice, act="turn", tag="tag:bad_head", measure=name).status_code == 302
    give_days(member, {third: {"tag:bad_head": 0}})
    assert values_of(member, name) == {first: 1, second: 1, third: 0}
    assert values_of(member, "tag:bad_head") == {}
    assert values_of(practice.other_member, "tag:bad_head") == {first: 1}

    check_in(member, second, {name: 0})
    assert values_of(member, name)[second] == 0
    tap(member, "Bad head")
    assert member.entries.get().metric == name


def test_a_download_carries_them_to_another_practice_and_erasure_leaves_only_the_definition(
    practice, tmp_path
):
    member, day = practice.member, days_ago(practice.member, 2)
    as_coach(practice, act="ask", measure=measure(MIGRAINE).name, every=1)
    as_coach(practice, act="enter", measure="own:migraine", day=day, value=1)
    give_days(member, {day: {"steps": 4000}})
    (path := tmp_path / "download.zip").write_bytes(signed_in(member).get(reverse("download")).getvalue())
    erase(member=member)
    assert not Asking.objects.exists() and not Day.objects.exists()

    Measure.objects.get().delete()
    forget_measures()
    assert "no measure called own:migraine" in run("import_data", path, "--member", "noa")
    assert Day.objects.get().values == {"steps": 4000}
    measure(MIGRAINE)
    run("import_data", path, "--member", "noa")
    assert Day.objects.get().values == {"steps": 4000, "own:migraine": 1}


def test_a_coach_sees_the_days_with_a_symptom_by_month_and_by_date(practice):
    member, coach, name = practice.member, signed_in(practice.coach), measure(MIGRAINE).name
    give_days(member, {date(2026, 5, 27) + timedelta(n): {name: n % 2, "steps": 900} for n in range(8)})
    page = coach.get(reverse("member_measures", args=[member.pk])).text
    assert "May 2026</span> 2 of 5 days" in page and "June 2026</span> 2 of 3 days" in page
    assert coach.get(reverse("days", args=[member.pk])).text.count(">Migraine</th>") == 1
