"""An estimate for each night that has a wake time and no bedtime."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from datetime import date
from functools import partial
from hashlib import blake2b

import orjson

from accounts.kinds import Kind
from accounts.models import Member
from devices.clocks import ONE_DAY
from devices.models.roster import Shift
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors import DayRow, rows_of
from devices.selectors.finished import last_finished
from insights.methods.bedtime import HISTORY, Estimate
from insights.methods.memo import Memo, digest
from insights.selectors.bedtime import Nights, confirmed_days, open_days
from insights.selectors.minute_days import packed_steps


def estimate_open_nights(member: Member, memo: Memo) -> Iterator[tuple[date, Estimate]]:
    """From the kinds of data that the member lets be analysed."""
    kinds, over = member.analysed_kinds, open_days(member).filter(date__lte=last_finished(member))
    if Kind.SLEEP not in kinds or not (wanted := rows_of(over)):
        return
    confirmed, with_steps = rows_of(confirmed_days(member)), Kind.ACTIVITY in kinds
    nights, dates = Nights(member, with_steps=with_steps), [row.date for row in confirmed]

    def work(row: DayRow) -> bytes:
        earlier = confirmed[: bisect_left(dates, row.date)][-HISTORY:]
        return orjson.dumps(astuple(nights.estimate(row.date, row.values["wake_time"], earlier)))

    for row, key in zip(wanted, _all_known_by(member, wanted, confirmed, with_steps), strict=True):
        yield row.date, Estimate(*orjson.loads(memo.recall(key, partial(work, row))))


def _all_known_by(
    member: Member, wanted: Sequence[DayRow], confirmed: Sequence[DayRow], with_steps: bool
) -> Iterator[bytes]:
    """For each night, a digest of all that its estimate could have read, up to its morning."""
    known: defaultdict[date, list[bytes]] = defaultdict(list)  # by the first night that may read it
    for row in (*wanted, *confirmed):
        known[row.date].append(_text(row.values.get("bedtime"), row.values.get("wake_time")))
    if with_steps:
        first = min(known)
        for later, steps in enumerate(packed_steps(member, (first, wanted[-1].date + ONE_DAY)), -1):
            known[first + later * ONE_DAY].append(steps)
    for shift in Shift.objects.filter(member=member).order_by("pk").values():
        known[shift["date"] - ONE_DAY].append(_text(shift))
    schedules, pauses = SleepSchedule.objects.filter(member=member), member.pauses.order_by("pk")
    so_far = blake2b(_text(member.timezone, member.former_zones, [*schedules.values()], [*pauses.values()]))
    nights = {row.date for row in wanted}
    for day in sorted(known):
        so_far.update(digest(day.isoformat().encode(), *known[day]))
        if day in nights:
            yield digest(so_far.digest())


def _text(*facts: object) -> bytes:
    return orjson.dumps(facts, default=str)
