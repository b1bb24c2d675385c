"""Finds what an earlier release misread, when the same export is uploaded again.

The file is long deleted, so it is known by its values: the same numbers, at other times. A record is given up
only if the new reading holds it, so an upload of something else takes nothing away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from devices import records
from devices.clocks import ONE_DAY, minutes_of
from devices.records import DAILY, SLEEP, WORKOUT, Record

FEWEST = 3  # records: fewer could agree by chance

Mark = tuple[object, ...]
RecordStream = tuple[str, ...]  # a source, and `records.parts_of` a key


def misread(old: Mapping[int, Record], new: Sequence[Record], *, same_name: bool) -> set[int]:
    """The ids of those records of one old import that the new records replace."""
    before: defaultdict[RecordStream, dict[int, Record]] = defaultdict(dict)
    now: defaultdict[RecordStream, list[Record]] = defaultdict(list)
    for pk, record in old.items():
        before[_stream(record)][pk] = record
    for record in new:
        now[_stream(record)].append(record)
    found: set[int] = set()
    foods = {record.date for record in new if same_name and record.source == "cronometer"}
    for stream, stored in before.items():
        if stream[0] == "spreadsheet":  # of a food diary, it took one food's caffeine for the day's
            found |= {pk for pk, record in stored.items() if record.date in foods and _is_caffeine(record)}
        if stream[1] == DAILY:
            # A table that was taken for a spreadsheet may now be known as a vendor's.
            rows = [record for record in new if same_name or record.source == stream[0]]
            found |= _filed_a_day_late(stored, _values_by_date(rows), same_name)
        elif stream in now:
            found |= _at_other_hours(stored, now[stream])
    return found


def _stream(record: Record) -> RecordStream:
    return record.source, *records.parts_of(record.key)


def _is_caffeine(record: Record) -> bool:
    kind, name, _ = records.parts_of(record.key)
    return (set(records.values_of(record)) if kind == DAILY else {name}) == {"caffeine_mg"}


def _values_by_date(new: Sequence[Record]) -> dict[date, dict[str, float]]:
    days: defaultdict[date, dict[str, float]] = defaultdict(dict)
    for record in new:
        if record.key.startswith(DAILY):
            days[record.date] |= records.values_of(record)
        elif record.key.startswith(SLEEP):
            sleep = records.sleep_of(record)
            clocks = {"bedtime": minutes_of(sleep.start.time()), "wake_time": minutes_of(sleep.end.time())}
            days[(sleep.start - timedelta(hours=12)).date()] |= sleep.values | clocks
    return dict(days)


def _filed_a_day_late(
    stored: dict[int, Record], days: dict[date, dict[str, float]], same_name: bool
) -> set[int]:
    old = {pk: (record.date, records.values_of(record)) for pk, record in stored.items()}
    given = set().union(*days.values())

    def agreeing(name: str, shift: timedelta) -> set[int]:
        return {
            pk
            for pk, (day, values) in old.items()
            if name in values and abs(days.get(day - shift, {}).get(name, -1e9) - values[name]) < 0.01
        }

    late: set[int] = set()
    for name in given:  # one by one, since a diary's night moves while its day's habits stay
        moved, stayed = agreeing(name, ONE_DAY), agreeing(name, timedelta())
        comparable = sum(name in values and day - ONE_DAY in days for day, values in old.values())
        telling = len(moved) >= FEWEST or (same_name and len(moved) == len(old))
        if telling and len(moved) >= 0.9 * comparable and len(moved) > len(stayed):
            varies = len({old[pk][1][name] for pk in moved}) > 1
            late |= moved if varies or len(moved) == len(old) else set()
    if not late:
        return late
    covered = {pk for pk, (day, _) in old.items() if day - ONE_DAY in days}
    return {pk for pk in covered if same_name or old[pk][1].keys() <= given}


def _at_other_hours(stored: dict[int, Record], new: list[Record]) -> set[int]:
    """Each mark of the new records stands in for one old one at most."""
    unchanged = set(new).intersection(stored.values())
    spare: defaultdict[date, Counter[Mark]] = defaultdict(Counter)
    for record in set(new) - unchanged:
        spare[record.date].update(_marks(record))
    found, missed = set(), 0
    first, last = min(record.date for record in new), max(record.date for record in new)
    for pk, record in sorted(stored.items(), key=lambda item: item[1].date):
        if record in unchanged or not first - ONE_DAY <= record.date <= last + ONE_DAY:
            continue
        marks, near = Counter(_marks(record)), [spare[record.date + n * ONE_DAY] for n in (-1, 0, 1)]
        if marks <= sum(near, Counter()):
            found.add(pk)
            for pool in near:
                taken = marks & pool
                marks -= taken
                pool.subtract(taken)
        else:
            missed += 1
    agreed = len(found) + len(unchanged)
    return found if agreed >= min(FEWEST, len(stored)) and agreed > missed else set()


def _marks(record: Record) -> Iterator[Mark]:
    """With its offset, since a record that is only read in another zone keeps its first clock."""
    if record.key.startswith(SLEEP):
        sleep = records.sleep_of(record)
        minutes = sleep.values.get("sleep_minutes") or sleep.values.get("in_bed_minutes")
        yield minutes, sleep.end.utcoffset()
    elif record.key.startswith(WORKOUT):
        workout = records.workout_of(record)
        yield workout.minutes, workout.sport, workout.start.minute % 15, workout.start.utcoffset()
    else:
        yield from ((p.value, p.at % 900, p.offset) for p in records.points_of(record))
