from datetime import datetime, time, timedelta
from io import BytesIO

import orjson
import pytest

from accounts.services.zones import move_to_zone
from coaching.caseload.models import Summary
from coaching.caseload.services.summaries import refresh_summaries
from devices.connections.push import APPS, receive_push
from devices.services.days import finish_days
from devices.services.imports import correct_day, undo
from insights.services.mining import mine_changed, owed_mining
from tests.practice import LAST_DAY, give_days

TODAY = LAST_DAY + timedelta(1)


class Phone:
    def __init__(self, member, clock):
        self.member, self.clock, self.zone = member, clock, member.zone

    def at(self, hour, minute=0):
        self.now = datetime.combine(TODAY, time(), self.zone) + timedelta(hours=hour, minutes=minute)
        self.clock.move_to(self.now, tick=False)
        return self

    def push(self, **lists):
        body = orjson.dumps({"timestamp": self.now, "app_version": "1.8"} | lists)
        assert receive_push(
            member=self.member, app=APPS["hc_webhook"], body=BytesIO(body), headers={}
        ).changed
        return self

    def walks(self, days_ago=0):
        end = self.now - timedelta(days_ago)
        return self.push(steps=[{"count": 90, "start_time": end - timedelta(minutes=5), "end_time": end}])

    def sleeps(self, until=None):
        end = datetime.combine(TODAY, until, self.zone) if until else self.now
        length = end - datetime.combine(LAST_DAY, time(23), self.zone)
        return self.push(sleep=[{"session_end_time": end, "duration_seconds": length.seconds}])

    def is_mined(self):
        finish_days()
        owed = owed_mining().exists()
        mine_changed()
        assert not owed_mining()
        return owed


@pytest.fixture
def phone(practice, time_machine):
    phone = Phone(practice.member, time_machine).at(0, 30)
    give_days(practice.member, {LAST_DAY - timedelta(back): {"floors": 5} for back in range(3)})
    mine_changed()
    return phone


def test_a_day_of_pushes_is_mined_once_for_its_night_and_once_at_midnight(phone):
    mined = []
    for hour, minute in ((3, 0), (3, 30), (6, 55), (7, 0)):
        mined += [(hour, minute)] * phone.at(hour, minute).sleeps().is_mined()
    for hour, minute in ((7, 5), (7, 40), (7, 50), (12, 0), (23, 55)):
        mined += [(hour, minute)] * phone.at(hour, minute).walks().is_mined()
    assert mined == [(7, 50)]
    assert phone.at(24, 5).is_mined() and not phone.at(24, 15).is_mined()


def test_a_night_is_mined_though_nothing_more_arrives(phone):
    assert not phone.at(7).sleeps().is_mined() and phone.at(7, 45).is_mined()


def test_a_night_that_ended_long_ago_is_mined_at_once(phone):
    assert phone.at(9).sleeps(until=time(7)).is_mined()


def test_the_first_push_after_midnight_does_not_hide_the_end_of_the_day(phone):
    assert not phone.at(23).walks().is_mined() and phone.at(24, 6).walks().is_mined()


def test_late_steps_a_correction_and_an_undo_never_wait(phone):
    phone.at(7).sleeps()
    assert phone.walks(days_ago=5).is_mined()
    correct_day(member=phone.member, day=LAST_DAY, values={"sleep_minutes": 300})
    assert phone.is_mined()
    undo(phone.member.imports.first())
    assert phone.is_mined()


def test_a_period_that_begins_today_is_mined_at_once(phone):
    give_days(phone.member, {TODAY: {"period": 1}})
    assert phone.is_mined()


def test_the_coachs_list_follows_every_push(phone):
    refresh_summaries()
    assert not phone.at(12).walks().is_mined()
    refresh_summaries()
    assert Summary.objects.get(member=phone.member).data["synced"]["steps"] == str(TODAY)


def test_a_day_that_ends_twice_on_a_journey_west_is_mined_at_its_second_end(phone):
    move_to_zone(member=phone.member, zone="America/New_York")
    assert phone.is_mined() and not phone.at(5).is_mined() and phone.at(6, 5).is_mined()
