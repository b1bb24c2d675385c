from contextlib import nullcontext, suppress
from datetime import date, time, timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver
from django.utils import timezone

from accounts.models import Member
from accounts.reads import read, read_ahead, remembered, standing
from accounts.reads.memory import remembering
from accounts.selectors import coach_of
from accounts.services.members import assign_coach, lock_member
from coaching.advice.gate import open_advice_list
from coaching.diary.models import CheckIn
from coaching.diary.nights import check_ins_between
from coaching.measures.services.definitions import define
from coaching.measures.services.members import enter
from devices.models import Day
from devices.own_measures import OwnMeasure
from devices.selectors import days_between
from devices.selectors.measures import tracked_measures
from tests.practice import LAST_DAY, give_days


@read
def _names(member):
    return Member.objects.filter(pk=member.pk).values_list("name", flat=True)


@remembered
def name_of(member):
    return _names.first(member)


def rename(member, name):
    Member.objects.filter(pk=member.pk).update(name=name)


def rename_unseen(member, name):
    """As another process would."""
    connection.connection.execute(f"UPDATE accounts_member SET name = '{name}' WHERE id = {member.pk}")


def test_a_request_reads_once_and_sees_its_own_writes(practice):
    member = practice.member
    with remembering():
        with CaptureQueriesContext(connection) as queries:
            assert [name_of(member), _names(member), name_of(practice.other_member)] == [
                "Mia",
                ["Mia"],
                "Noa",
            ]
        assert len(queries) == 2
        rename(member, "Maria")
        assert name_of(member) == "Maria"
        assert coach_of(member) == practice.coach and days_between(member, LAST_DAY, LAST_DAY) == []
        assign_coach(member=member, coach=practice.other_coach)
        give_days(member, {LAST_DAY: {"steps": 900}})
        assert coach_of(member) is None
        assert [row.values for row in days_between(member, LAST_DAY, LAST_DAY)] == [{"steps": 900}]


def test_nothing_is_kept_for_the_next_request_or_outside_one(practice):
    for name in ("Ada", "Bea"):
        rename_unseen(practice.member, name)
        assert name_of(practice.member) == name
        with remembering():
            assert name_of(practice.member) == name


def test_a_service_reads_afresh_once_it_holds_the_lock(transactional_db):
    member = Member.objects.create(handle="mia", name="Mia")
    with remembering():
        assert name_of(member) == "Mia"
        rename_unseen(member, "Maria")
        with transaction.atomic():
            lock_member(member.pk)
            assert name_of(member) == "Maria"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("nested", [False, True])
def test_what_was_rolled_back_is_forgotten(nested):
    member = Member.objects.create(handle="mia", name="Mia")
    with remembering(), transaction.atomic() if nested else nullcontext():
        with suppress(ZeroDivisionError), transaction.atomic():
            rename(member, "Maria")
            assert name_of(member) == "Maria"
            raise ZeroDivisionError
        assert name_of(member) == "Mia"


def test_the_time_moves_on_in_a_query_that_was_built_once(mined):
    advice = mined.approve(mined.finding())
    for minutes, shown in ((5, []), (0, [advice])):
        advice.released_at = timezone.now() + timedelta(minutes=minutes)
        advice.save()
        assert open_advice_list(mined.member) == shown


def test_a_query_that_would_keep_a_date_is_refused(practice):
    kept = read(lambda member, day: member.days.filter(date__range=(day - timedelta(7), day)))
    with pytest.raises(TypeError, match="keep a date"):
        kept(practice.member, LAST_DAY)


def test_reading_ahead_gives_what_each_query_would(mined):
    def plain(rows):
        return [{k: v for k, v in vars(r).items() if k != "_state"} if hasattr(r, "pk") else r for r in rows]

    assert get_resolver().url_patterns  # which loads every read
    member = mined.member
    mined.approve(mined.finding())
    for day in (3, 1, 2):
        night = {"bedtime": time(23), "wake_time": time(7), "recalled": True, "diary": {"awakenings": day}}
        CheckIn.objects.create(member=member, date=date(2026, 6, day), note="007", **night)
    wanted = standing(member)
    with remembering():
        read_ahead(*wanted, check_ins_between.of(member, date.min, date.max))
        with CaptureQueriesContext(connection) as queries:
            wanted.append(check_ins_between.of(member, date(2026, 6, 2), date(2026, 6, 3)))
            found = [plain(each(*args)) for each, args in wanted]
    assert not queries and len(found[-1]) == 2
    assert found == [plain(each.build(*args)) for each, args in wanted]


def test_a_query_that_would_keep_a_time_zone_is_refused(practice):
    kept = read(lambda member, day: member.recommendations.filter(released_at__date=day))
    with pytest.raises(TypeError, match="time zone"):
        kept(practice.member, LAST_DAY)


def test_a_name_that_a_coach_chose_is_never_taken_for_a_stand_in(practice):
    desk = OwnMeasure("own:standing_desk", "Standing desk", is_outcome=False, better=1, yes_no=True)
    define(by=practice.coach, wanted=desk)
    assert tracked_measures(practice.member) == []
    enter(member=practice.member, coach=practice.coach, name=desk.name, day=LAST_DAY, value=1)
    assert tracked_measures(practice.member) == [desk.name]


def test_a_date_can_follow_a_caseload_of_ten_thousand(practice):
    give_days(practice.member, {LAST_DAY: {"steps": 900}})
    recorded = read(lambda members, day: Day.objects.filter(member__in=members, date=day))
    assert len(recorded([*range(-9999, 0), practice.member.pk], LAST_DAY)) == 1
