from datetime import date

from devices.models import Ledger
from devices.services.days import catch_up_days
from tests.practice import give_days


def test_days_of_an_earlier_release_are_rebuilt_once_from_their_events(practice):
    member = practice.member
    give_days(member, {date(2026, 3, 4): {"steps": 8000}})
    member.days.update(values={"steps": 1})
    catch_up_days()
    assert member.days.get().values == {"steps": 1}
    Ledger.objects.update(merge_version=0)  # as the migration leaves it
    catch_up_days()
    assert member.days.get().values == {"steps": 8000}
    before = list(Ledger.objects.values())
    catch_up_days()
    assert list(Ledger.objects.values()) == before
