"""An iPhone sends a night as many short stretches, and a push can begin or end at any of them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta, timezone
from operator import attrgetter

from django.db import transaction

from accounts.services.members import lock_member
from devices import bulk
from devices.models.connections import Connection, PushedStretch
from devices.reading.stages import LONGEST_SECONDS, Stage, StageRecord
from devices.sources.health_auto_export.sleep import Stretches

_START = attrgetter("start")


@transaction.atomic
def with_earlier(connection: Connection, pushed: Stretches) -> Stretches:
    """Keep these stretches, and add what earlier pushes held of the same nights."""
    new = {device: sorted(filter(_is_possible, found), key=_START) for device, found in pushed.items()}
    if not (starts := [stretch.start for found in new.values() for stretch in found]):
        return pushed
    lock_member(connection.member_id)
    near = min(starts) - 2 * LONGEST_SECONDS, max(starts) + 2 * LONGEST_SECONDS
    ids = {(row.device, _stretch(row)): row.pk for row in connection.stretches.filter(start__range=near)}
    whole = defaultdict(list, {device: list(found) for device, found in pushed.items()})
    for device, older in ids:
        whole[device] += _uncovered(older, new.get(device, []))
    rows = (_row(connection, device, s) for device in whole for s in filter(_is_possible, whole[device]))
    wanted = {(row.device, _stretch(row)): row for row in rows}
    bulk.delete(PushedStretch, "id", [ids[key] for key in ids.keys() - wanted.keys()])
    PushedStretch.objects.bulk_create(wanted[key] for key in wanted.keys() - ids.keys())
    return whole


def _uncovered(older: StageRecord, newer: list[StageRecord]) -> Iterator[StageRecord]:
    """An app that has scored a night again sends other stages for the same minutes, and those win."""
    first, last = (bisect_left(newer, at, key=_START) for at in (older.start - LONGEST_SECONDS, older.end))
    start = older.start
    for stretch in newer[first:last]:
        if _layer(stretch) is _layer(older):
            if start < stretch.start:
                yield older._replace(start=start, end=stretch.start)
            start = max(start, stretch.end)
    if start < older.end:
        yield older._replace(start=start)


def _layer(stretch: StageRecord) -> Stage | None:
    """Time in bed, and sleep of no stage, lie over the stages and do not replace them."""
    return stretch.stage if stretch.stage in (Stage.IN_BED, Stage.ASLEEP) else None


def _is_possible(stretch: StageRecord) -> bool:
    return 0 < stretch.end - stretch.start <= LONGEST_SECONDS


def _row(connection: Connection, device: str, stretch: StageRecord) -> PushedStretch:
    return PushedStretch(
        connection=connection,
        device=device,
        stage=stretch.stage.name,
        start=stretch.start,
        end=stretch.end,
        offset=stretch.zone.utcoffset(None).total_seconds() if isinstance(stretch.zone, timezone) else None,
    )


def _stretch(row: PushedStretch) -> StageRecord:
    zone = None if row.offset is None else timezone(timedelta(seconds=row.offset))
    return StageRecord(row.start, row.end, Stage[row.stage], zone)
