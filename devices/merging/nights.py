"""Decides which sleep is each date's night, and which are naps."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import date, time, timedelta

from accounts.kinds import Kind
from devices.clocks import ONE_DAY
from devices.merging.offers import Offers, Priority
from devices.merging.possible import ROUNDING
from devices.merging.sleeps import Block
from devices.records import offset_of
from devices.sources import OWN

NIGHT = timedelta(hours=3)  # a sleep this long can be the night at any hour
SHORT_NIGHT = timedelta(hours=1)  # and one this long, if it starts at night
NIGHT_HOURS = (*range(20, 24), *range(6))
DAY_SLEEP = timedelta(hours=4)  # a sleep this long in the afternoon follows a night at work
AFTERNOON = range(12, 18)
NAP_HOURS = range(10, 20)
ENOUGH = 0.6  # a device that caught less of the night than this, say with a flat battery, gives way
WINDOWED = {"health_auto_export"}  # these send whole calendar days, and so cut the first night at midnight
CUT_NOTE = "The start of this night was not sent."


def find_nights(blocks: list[Block], priority: Priority, sent: Collection[date]) -> dict[date, list[Block]]:
    """For each date, the accounts of its night, best first. `sent` is the dates of WINDOWED readings."""
    candidates: defaultdict[date, list[Block]] = defaultdict(list)
    day_sleeps = []
    for block in _with_cuts_marked(blocks, sent):
        if block.start.hour in AFTERNOON:
            if block.length >= DAY_SLEEP:
                day_sleeps.append(block)
        elif block.length >= (SHORT_NIGHT if block.start.hour in NIGHT_HOURS else NIGHT):
            candidates[(block.start - timedelta(hours=12)).date()].append(block)
    slept = {day for day, found in candidates.items() if any(block.length >= NIGHT for block in found)}
    for block in day_sleeps:
        day = block.start.date()
        # Another device may have seen the same sleep start before noon.
        same = any(block.overlaps(other) for other in candidates.get(day - ONE_DAY, ()))
        follows_shift = block.end.date() == day and (same or day - ONE_DAY not in slept)
        candidates[day - ONE_DAY if follows_shift else day].append(block)
    return {day: _accounts(found, priority) for day, found in candidates.items()}


def _with_cuts_marked(blocks: list[Block], sent: Collection[date]) -> Iterator[Block]:
    """A night that starts on the stroke of midnight was cut there, unless the day before was sent too."""
    windowed = [block for block in blocks if block.origin.source in WINDOWED]
    sent = {*sent, *(block.end.date() for block in windowed if block.start.time() != time())}
    for block in blocks:
        at_edge = block.origin.source in WINDOWED and block.start.time() == time()
        yield replace(block, is_cut=True) if at_edge and block.start.date() - ONE_DAY not in sent else block


def _accounts(candidates: list[Block], priority: Priority) -> list[Block]:
    def rank(block: Block) -> tuple[object, ...]:
        source, *device = priority.of(Kind.SLEEP, block.origin)
        return block.is_cut, source, block.total("sleep_minutes") is None, device, -block.length, block.start

    ranked = sorted(candidates, key=rank)
    # Time in bed alone, which may be an app left running, must not push out a measured sleep.
    measured = [block for block in ranked if block.total("sleep_minutes") and block.length >= NIGHT]
    longest = max(measured or ranked, key=lambda block: block.length)
    return [
        block
        for block in ranked
        if block.overlaps(longest) and (block.length >= ENOUGH * longest.length or block.origin.source == OWN)
    ]


def offer_night(day: date, accounts: list[Block], offers: Offers) -> None:
    asleep = next(filter(None, (block.total("sleep_minutes") for block in accounts)), 0)
    offers.shifts[day] = (offset_of(accounts[0].start) - offset_of(accounts[0].end)) / 60
    for block in accounts:
        if block.is_cut:
            offers.notes[day] |= dict.fromkeys(("bedtime", "sleep_minutes"), CUT_NOTE)
            if block is accounts[0]:
                offers.add(day, "wake_time", block.night_values()["wake_time"], block.origin.source)
            continue
        values = block.night_values() | block.day_values()
        if block is not accounts[0] and values.get("in_bed_minutes", asleep) < asleep:
            del values["in_bed_minutes"]  # it would contradict the better device
        for name, value in values.items():
            offers.add(day, name, value, block.origin.source)


def offer_naps(
    blocks: list[Block], nights: dict[date, list[Block]], waking_day: Callable[[Block], date], offers: Offers
) -> None:
    naps: defaultdict[date, list[tuple[Block, float]]] = defaultdict(list)
    for block in sorted(
        blocks, key=lambda block: (offers.priority.of(Kind.SLEEP, block.origin), block.start)
    ):
        day = waking_day(block)
        minutes = block.total("sleep_minutes")
        if block.start.hour in NAP_HOURS:
            minutes = minutes or block.total("in_bed_minutes")
        elif block.start.hour in NIGHT_HOURS and day not in nights:
            continue  # a scrap of a night that was otherwise not recorded
        fits = minutes and minutes <= block.length.total_seconds() / 60 + ROUNDING
        if minutes and fits and not any(block.overlaps(other) for other in _counted(day, nights, naps[day])):
            naps[day].append((block, minutes))
    for day, found in naps.items():
        if found:
            offers.add(day, "nap_minutes", sum(minutes for _, minutes in found), found[0][0].origin.source)


def _counted(day: date, nights: dict[date, list[Block]], naps: list[tuple[Block, float]]) -> Iterator[Block]:
    yield from nights.get(day - ONE_DAY, ())
    yield from nights.get(day, ())
    yield from (block for block, _ in naps)
