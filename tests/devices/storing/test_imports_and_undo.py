from datetime import date, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.kinds import Kind
from accounts.leases import LeaseLost
from accounts.refusal import Refused
from devices.events import Daily
from devices.merging import merge
from devices.models import Event, Import
from devices.records import to_record
from devices.selectors import counted_days, recent_table, rows_of
from devices.services import days, imports
from devices.services.imports import begin_import, correct_day, store, undo
from tests.devices.merging.test_properties import histories
from tests.practice import give_days

MON, TUE, WED = (date(2026, 3, day) for day in (2, 3, 4))


@pytest.fixture
def member(practice):
    return practice.member


def steps(member):
    return {row.date: row.values["steps"] for row in rows_of(counted_days(member))}


def walks(**by_day):
    return {globals()[name.upper()]: {"steps": count} for name, count in by_day.items()}


def test_the_same_file_twice_changes_nothing(member):
    give_days(member, walks(mon=100, tue=200))
    member.refresh_from_db()
    before = (member.revision, list(member.events.values()), list(member.days.values()))
    again = give_days(member, walks(mon=100, tue=200))
    member.refresh_from_db()
    assert (member.revision, list(member.events.values()), list(member.days.values())) == before
    assert again.outcome["new"] == 0 and not again.can_undo


def test_undoing_an_import_brings_back_what_it_replaced(member):
    give_days(member, walks(mon=100))
    undo(give_days(member, walks(mon=150, tue=200)))
    assert steps(member) == {MON: 100}


def test_undoing_an_old_export_keeps_the_days_that_a_newer_one_also_held(member):
    old = give_days(member, walks(mon=100, tue=200))
    new = give_days(member, walks(tue=200, wed=300))
    assert member.events.count() == 3
    undo(old)
    assert steps(member) == {TUE: 200, WED: 300}
    undo(new)
    assert not member.events.exists() and not member.days.exists()
    with pytest.raises(Refused):
        undo(new)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.dictionaries(st.sampled_from([MON, TUE, WED]), st.integers(1, 2), min_size=1), max_size=5),
    st.lists(st.integers(0, 4), unique=True),
)
def test_after_any_undos_each_day_is_the_newest_of_the_imports_that_remain(member, files, undone):
    with transaction.atomic():
        batches = [give_days(member, {day: {"steps": n} for day, n in file.items()}) for file in files]
        remaining = dict(enumerate(files))
        for at in undone:
            if at in remaining and batches[at].can_undo:
                del remaining[at]
                undo(batches[at])
        assert steps(member) == {day: count for file in remaining.values() for day, count in file.items()}
        transaction.set_rollback(True)


def test_events_of_an_unfinished_import_do_not_count(member):
    give_days(member, walks(mon=100))
    unfinished = begin_import(member=member, name="cut short")
    Event.objects.create(
        member=member, batch=unfinished, **to_record("spreadsheet", Daily(TUE, {"steps": 5}))._asdict()
    )
    give_days(member, walks(wed=300))
    assert steps(member) == {MON: 100, WED: 300}


def test_a_worker_that_lost_its_lease_writes_nothing(member):
    batch = begin_import(member=member, name="slow")
    Import.objects.update(free_at=timezone.now())
    assert Import.claim(Import.objects.all())
    with pytest.raises(LeaseLost):
        store(batch, [to_record("spreadsheet", Daily(MON, {"steps": 5}))])
    assert not member.events.exists()


def test_an_undo_in_the_middle_of_an_import_loses_nothing_of_it(member, monkeypatch):
    old, write_events = give_days(member, walks(mon=100)), imports._write_events

    def undo_meanwhile(batch, records, **options):
        monkeypatch.setattr(imports, "_write_events", write_events)
        write_events(batch, records, **options)
        undo(old)

    monkeypatch.setattr(imports, "_write_events", undo_meanwhile)
    give_days(member, walks(mon=100, tue=200))
    assert steps(member) == {MON: 100, TUE: 200}


def test_the_sweep_finishes_a_rebuild_whose_process_died(member, monkeypatch):
    batch = give_days(member, walks(mon=100))
    monkeypatch.setattr(imports, "rebuild_days", lambda member: None)
    undo(batch)
    assert steps(member) == {MON: 100}
    days.catch_up_days()
    assert steps(member) == {}


def test_a_correction_outlives_later_imports_and_touches_no_other_day(member):
    history = {MON + timedelta(n): {"steps": 100} for n in range(-20, 20)}
    give_days(member, history)
    correct_day(member=member, day=MON, values={"steps": 7})
    assert steps(member) == dict.fromkeys(history, 100) | {MON: 7}
    give_days(member, walks(mon=900))
    assert member.days.get(date=MON).sources == {"steps": "own"} and steps(member)[MON] == 7


def test_sources_follow_the_members_order(member):
    give_days(member, walks(mon=100), source="oura")
    give_days(member, walks(mon=200, tue=300), source="google_fit")
    assert steps(member) == {MON: 100, TUE: 300}
    days.reorder_sources(member=member, kind=Kind.ACTIVITY, sources=["google_fit", "oura"])
    assert steps(member) == {MON: 200, TUE: 300}


def test_mining_reads_the_year_before_the_latest_day_that_counts(member):
    give_days(member, {MON - timedelta(n): {"steps": n, "weight_kg": 70} for n in range(400)})
    days.set_excluded(member=member, day=MON, excluded=True)
    table = recent_table(member, kinds=Kind.ACTIVITY)
    assert list(table.columns) == ["steps"]
    assert table.columns["steps"].tolist() == list(range(365, 0, -1))


@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(histories)
def test_importing_a_few_records_at_a_time_gives_the_days_of_all_together(member, records):
    with transaction.atomic():
        for start in range(0, len(records), 2):
            store(begin_import(member=member, name="part"), records[start : start + 2])
        found = {row.date: row.values for row in rows_of(counted_days(member))}
        minutes = {row.date: bytes(row.steps) for row in member.minutes.all()}
        transaction.set_rollback(True)
    whole = merge(records, order={})
    assert found == {day: merged.values for day, merged in whole.items()}
    assert minutes == {day: merged.minutes for day, merged in whole.items() if merged.minutes}


@pytest.mark.parametrize("text", ["a\tb", "a\r\nb", "\\N", "\n\\.\n", "back\\", '"%s",Zoë😀'])
def test_a_devices_name_is_stored_as_it_was_written(member, text):
    record = to_record("spreadsheet", Daily(MON, {"steps": 1}, text))
    store(begin_import(member=member, name="steps"), [record])
    assert member.events.get().key == f"daily|{MON}|{text}"


def test_an_import_also_rebuilds_the_far_days_of_a_change_that_was_never_followed(member):
    give_days(member, walks(mon=100))
    member.days.all().delete()
    days.note_change(member)
    give_days(member, {MON + timedelta(100): {"steps": 7}})
    assert steps(member) == {MON: 100, MON + timedelta(100): 7}
