"""Days are rebuilt from events. A change raises the ledger's version, and the rebuild catches up."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from accounts.reads import read_dates
from accounts.services.members import lock_member, mark_changed
from accounts.services.zones import adopt_zones
from accounts.sweeps import sweep
from devices import bulk
from devices.merging import REACH, MergedDay, merge, reach_of
from devices.models import Day, Exclusion, Ledger, Minutes
from devices.reading.source import CarriedChoices
from devices.reading.spool import Spool
from devices.records import Record
from devices.selectors import Span, counted_events, stored_ledger, stored_records
from devices.selectors.finished import last_finished
from devices.selectors.news import MergedDays, news_at

MERGE_VERSION = 4  # raise it when the same events give other days, and every member's are rebuilt
TURN_SECONDS = 10  # then other work gets the worker, and the next sweep carries on
AT_ONCE = 384  # days: a year, and the days around it that it bears on

RebuiltDays = Spool[Span, MergedDays]  # for each span, all the days that it is to have


def ledger_of(member: Member) -> Ledger:
    new = {"merge_version": MERGE_VERSION}
    return stored_ledger.first(member) or Ledger.objects.get_or_create(member=member, defaults=new)[0]


def source_order(ledger: Ledger) -> dict[Kind, Sequence[str]]:
    return {Kind[name]: sources for name, sources in ledger.source_order.items()}


def note_change(member: Member) -> Ledger:
    """Call in the transaction that changes events. It also locks the member against other changes."""
    lock_member(member.pk)
    ledger_of(member)
    Ledger.objects.filter(member=member).update(events_version=F("events_version") + 1)
    return ledger_of(member)


def rebuild_days(member: Member) -> None:
    while (ledger := ledger_of(member)).days_version < ledger.events_version:
        tables = (counted_events(member), Day.objects.filter(member=member))
        ends = [day for rows in tables for day in rows.aggregate(Min("date"), Max("date")).values() if day]
        _rebuild(ledger, span_of(ends))


def rebuild_span(ledger: Ledger, changed: Span) -> None:
    """Follow one change, which touched only these dates and for which `note_change` gave this ledger."""
    if ledger.is_one_behind:
        _rebuild(ledger, changed)
    rebuild_days(ledger.member)  # all of them, if another change came before or since


def _rebuild(ledger: Ledger, changed: Span) -> None:
    rebuilt = RebuiltDays(in_memory=1)
    for span in years_of(widened(changed, REACH)):
        records = stored_records(ledger.member, widened(span, REACH))
        rebuilt.add(span, merge(records.values(), order=source_order(ledger), span=span))
    write_days(ledger, rebuilt)


def follow_change(member: Member, changed: Collection[Record]) -> None:
    """`note_change` and `rebuild_span` in one, for a caller that holds the lock and has changed events."""
    ledger, dates = ledger_of(member), [record.date for record in changed]
    if ledger.days_version != ledger.events_version:
        rebuild_span(note_change(member), span_of(dates))
        return
    span = widened((min(dates), max(dates)), max(map(reach_of, changed)))
    records = stored_records(member, widened(span, REACH)).values()
    before, after = _before_and_after(ledger, merge(records, order=source_order(ledger), span=span), span)
    _replace_days(member, ledger, ledger.events_version + 1, before, after)


@transaction.atomic
def write_days(ledger: Ledger, rebuilt: RebuiltDays) -> None:
    """Store the days of this version of the ledger, unless it has moved on."""
    member = lock_member(ledger.member_id)
    for span in rebuilt:
        (merged,) = rebuilt[span]
        _replace_days(member, ledger, ledger.events_version, *_before_and_after(ledger, merged, span))
        ledger.days_version = ledger.events_version


@read_dates
def stored_days(member: Member, first: date, last: date) -> QuerySet[Day, Any]:
    maps = (Cast(name, TextField()) for name in ("values", "sources", "notes"))
    steps = Subquery(Minutes.objects.filter(member=member, date=OuterRef("date")).values("steps"))
    return member.days.filter(date__range=(first, last)).values_list("date", steps, *maps)


def _before_and_after(ledger: Ledger, merged: MergedDays, span: Span) -> tuple[MergedDays, MergedDays]:
    after = {day: item for day, item in merged.items() if span[0] <= day <= span[1]}
    if ledger.tag_measures:
        after = {day: _tags_as_measures(item, ledger.tag_measures) for day, item in after.items()}
    before = {
        day: MergedDay(orjson.loads(values), orjson.loads(sources), bytes(steps or b""), orjson.loads(notes))
        for day, steps, values, sources, notes in stored_days(ledger.member, *span)
    }
    return before, after


def _replace_days(
    member: Member, ledger: Ledger, version: int, before: MergedDays, after: MergedDays
) -> None:
    """The caller holds the member's lock."""
    gone = [day for day, item in before.items() if after.get(day) != item]
    new = {day: item for day, item in after.items() if before.get(day) != item}
    finished, is_news = last_finished(member), False
    fields: dict[str, object] = {} if ledger.finished_until else {"finished_until": finished}
    if gone or new:
        at = news_at(member, finished, before, after)
        is_news = (
            not member.revision or ledger.finished_until != finished or bool(at and at <= timezone.now())
        )
        if is_news:
            fields = {"finished_until": finished, "settles_at": None}
        elif at:
            fields["settles_at"] = at
    as_read = {name: getattr(ledger, name) for name in ("member_id", "events_version", "days_version")}
    if not bulk.update(Ledger, as_read, {"events_version": version, "days_version": version, **fields}):
        return
    was, now = ({day: item.minutes for day, item in days.items() if item.minutes} for days in (before, after))
    bulk.delete(Day, "date", gone, member_id=member.pk)
    bulk.delete(Minutes, "date", [day for day in was if was[day] != now.get(day)], member_id=member.pk)
    maps = [(member.pk, str(day), *map(_json, (it.values, it.sources, it.notes))) for day, it in new.items()]
    bulk.insert(Day, ("member_id", "date", "values", "sources", "notes"), maps)
    steps = [(member.pk, str(day), now[day]) for day in now if now[day] != was.get(day)]
    bulk.insert(Minutes, ("member_id", "date", "steps"), steps)
    if is_news:
        mark_changed(Member.objects.filter(pk=member.pk))


def _tags_as_measures(day: MergedDay, measures: Mapping[str, str]) -> MergedDay:
    """Events keep their tag, so a file that brings it again lands in the measure too.

    An answer to the measure itself wins. Between two tags, a yes does.
    """
    values, sources = dict(day.values), dict(day.sources)
    for tag in sorted(measures.keys() & values.keys(), key=lambda tag: (-day.values[tag], tag)):
        values.setdefault(measures[tag], values.pop(tag))
        sources.setdefault(measures[tag], sources.pop(tag))
    return replace(day, values=values, sources=sources)


def catch_up_days() -> None:
    """Finish the rebuilds of processes that died, and make those that an upgrade calls for."""
    owed = Q(ledger__days_version__lt=F("ledger__events_version")) | Q(
        ledger__merge_version__lt=MERGE_VERSION
    )
    sweep(Member.objects.filter(owed), _catch_up, seconds=TURN_SECONDS)


def _catch_up(member: Member) -> None:
    with transaction.atomic():
        lock_member(member.pk)
        Ledger.objects.filter(member=member, merge_version__lt=MERGE_VERSION).update(
            merge_version=MERGE_VERSION, events_version=F("events_version") + 1
        )
    rebuild_days(member)


def finish_days() -> None:
    """A day counts from midnight, and a night once it has settled, even if nothing more arrives."""
    later = Day.objects.filter(member=OuterRef("pk"), date__gt=OuterRef("ledger__finished_until"))
    waiting = Member.objects.filter(Exists(later) | Q(ledger__settles_at__isnull=False))
    sweep(waiting.select_related("ledger"), _finish)


def _finish(member: Member) -> None:
    ledger, last = member.ledger, last_finished(member)
    if ledger.finished_until != last or (ledger.settles_at and ledger.settles_at <= timezone.now()):
        with transaction.atomic():
            lock_member(member.pk)
            Ledger.objects.filter(member=member).update(finished_until=last, settles_at=None)
            mark_changed(Member.objects.filter(pk=member.pk))


def note_mined_until(member: Member, finished: date) -> None:
    """After a move westwards a finished day may be under way again, so its end is owed once more."""
    Ledger.objects.filter(member=member, finished_until__gt=finished).update(finished_until=finished)


def reorder_sources(*, member: Member, kind: Kind, sources: Sequence[str]) -> None:
    with transaction.atomic():
        ledger = note_change(member)
        ledger.source_order[kind.name] = list(sources)
        ledger.save(update_fields=["source_order"])
    rebuild_days(member)


@transaction.atomic
def set_excluded(*, member: Member, day: date, excluded: bool) -> None:
    lock_member(member.pk)
    if excluded:
        Exclusion.objects.get_or_create(member=member, date=day)
    else:
        Exclusion.objects.filter(member=member, date=day).delete()
    mark_changed(Member.objects.filter(pk=member.pk))


def adopt_choices(*, member: Member, choices: CarriedChoices) -> None:
    """Take over what came with a download. An order of sources that they have chosen here stays."""
    if choices.zones:
        adopt_zones(member=member, stays=choices.zones)
    for kind, sources in choices.source_order.items():
        if kind not in source_order(ledger_of(member)):
            reorder_sources(member=member, kind=kind, sources=sources)
    for day in choices.excluded:
        set_excluded(member=member, day=day, excluded=True)


def span_of(dates: Sequence[date]) -> Span:
    """With a day to spare, since an older version of a sleep may be dated by another clock."""
    return widened((min(dates, default=date.today()), max(dates, default=date.today())), 1)


def years_of(span: Span) -> Iterator[Span]:
    """A long history is worked on a piece at a time, so that it takes no more memory than a short one."""
    for days in range(0, (span[1] - span[0]).days + 1, AT_ONCE):
        yield span[0] + timedelta(days), min(span[0] + timedelta(days + AT_ONCE - 1), span[1])


def widened(span: Span, days: int) -> Span:
    return span[0] - timedelta(days), span[1] + timedelta(days)


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
