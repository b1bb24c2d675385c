"""A cycle starts with a sleep and runs through the next day. Its journal is about the day before."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from devices.events import Daily, Event, Sleep, Workout, none_recorded
from devices.metrics import Unit, metric
from devices.reading.cells import NO, YES, Cells, plain
from devices.reading.dates import utc_offset
from devices.reading.row_events import sleeps, workouts
from devices.reading.source import Context
from devices.reading.table import Table, by_row
from devices.reading.workout_facts import amounts
from devices.sources.whoop import names

HALF_A_DAY = timedelta(hours=12)


class Cycles:
    """What the files say, gathered, since one night is spread over three of them."""

    def __init__(self, context: Context) -> None:
        self.zone = context.timezone
        self.sleeps: dict[float, Sleep] = {}  # by timestamp of onset
        self.onsets: dict[float, float] = {}  # the start of a cycle -> the onset of its first sleep
        self.tags: defaultdict[float, dict[str, float]] = defaultdict(dict)  # by the start of their cycle
        self.starts: dict[float, datetime] = {}
        self.workouts: list[Workout] = []

    def add(self, table: Table) -> bool:
        """False for a table that is none of the four."""
        if table.has(*names.WORKOUT_START):
            starts, ends = self._times(table, names.WORKOUT_START), self._times(table, names.WORKOUT_END)
            minutes = table.column(*names.DURATION).values("exercise_minutes")
            self.workouts += workouts(
                table,
                starts,
                ends,
                table.column(*names.SPORT).texts,
                minutes,
                metres=amounts(table.column(*names.METRES)),
                heart_rate=amounts(table.column(*names.HEART_RATE)),
                load=amounts(table.column(*names.STRAIN)),
            )
        elif table.has(*names.WAKE):
            self._add_sleeps(table)
        elif journal := _journal(table):
            self._add_journal(table, *journal)
        else:
            return False
        return True

    def events(self) -> Iterator[Event]:
        for cycle, tags in self.tags.items():
            if sleep := self.sleeps.get(self.onsets.get(cycle, cycle)):
                sleep.values.update(tags)
            else:
                yield Daily((self.starts[cycle] - HALF_A_DAY).date(), tags)
        yield from self.sleeps.values()
        yield from self.workouts
        worn = sorted({sleep.end.date() for sleep in self.sleeps.values()})
        yield from none_recorded(
            "exercise_minutes", worn, {workout.start.date() for workout in self.workouts}
        )
        # A nap is a sleep that starts no cycle.
        firsts = set(self.onsets.values())
        naps = {sleep.start.date() for onset, sleep in self.sleeps.items() if onset not in firsts}
        yield from none_recorded("nap_minutes", worn, naps)

    def _times(self, table: Table, column: list[str], required: bool = True) -> list[datetime | None]:
        zones = [utc_offset(plain(text)) for text in table.column(*names.ZONE).texts]
        times: list[datetime | None] = []
        for at, zone in zip(table.column(*column).moments(None, required=required), zones, strict=True):
            times.append(at and self._local(at.replace(tzinfo=at.tzinfo or zone or self.zone)))
        return times

    def _local(self, at: datetime) -> datetime:
        """A row keeps its cycle's offset past a clock change. At home, the member's zone knows better."""
        nearby = {(at + timedelta(days=days)).astimezone(self.zone).utcoffset() for days in (-1, 0, 1)}
        return at.astimezone(self.zone) if at.utcoffset() in nearby else at

    def _add_sleeps(self, table: Table) -> None:
        cycles = self._times(table, names.CYCLE_START, required=False)
        onsets = self._times(table, names.ONSET, False) if table.has(*names.ONSET) else cycles
        wakes = self._times(table, names.WAKE, False)
        columns = {
            name: table.column(*known).values(name, zero_is_missing=metric(name).unit is not Unit.MINUTES)
            for name, known in names.NIGHT.items()
        }
        for sleep in sleeps(table, onsets, wakes, by_row(**columns)):
            earlier = self.sleeps.get(key := sleep.start.timestamp(), sleep)
            self.sleeps[key] = replace(sleep, values=earlier.values | sleep.values)
        for cycle, onset in zip(cycles, onsets, strict=True):
            if cycle and onset:
                first = self.onsets.get(cycle.timestamp(), onset.timestamp())
                self.onsets[cycle.timestamp()] = min(first, onset.timestamp())

    def _add_journal(self, table: Table, questions: Cells, answers: Cells) -> None:
        cycles = self._times(table, names.CYCLE_START)
        for cycle, question, answer in zip(cycles, questions.texts, answers.yes_no(), strict=True):
            if cycle and question and answer is not None:
                self.starts[cycle.timestamp()] = cycle
                self.tags[cycle.timestamp()][table.origin.context.tag(names.tag_words(question))] = answer


def _journal(table: Table) -> tuple[Cells, Cells] | None:
    if table.has(*names.QUESTION) and table.has(*names.ANSWER):
        return table.column(*names.QUESTION), table.column(*names.ANSWER)
    if len(table.header) == 6 and set(table.at(4).filled.values()) <= YES | NO:
        return table.at(3), table.at(4)
    return None
