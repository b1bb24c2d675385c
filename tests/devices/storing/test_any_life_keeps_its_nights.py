"""Made-up lives with travel, shifts and three devices, told to Cairn in any order, twice, in part and undone.

After every step, each night is possible, and each value is on the date that it was lived.
"""

import io
import os
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command

from accounts.kinds import Kind
from accounts.refusal import Refused
from accounts.services.zones import move_to_zone
from coaching.diary.services.check_ins import check_in
from coaching.diary.services.log import add_entry
from devices.services.days import reorder_sources
from devices.services.imports import correct_day, undo
from devices.services.roster import add_shifts
from tests.devices.connections.phones import ANDROID, Phone
from tests.devices.uploads import saved, zipped
from tests.practice import join

LIVES = int(os.environ.get("CAIRN_TEST_LIVES", 3))
ZONES = ["Europe/Berlin", "America/Chicago", "Asia/Kolkata", "Asia/Tokyo", "America/Los_Angeles"]
STARTS = [date(2026, 3, 3), date(2026, 3, 24), date(2026, 10, 20)]  # each runs into a change of the clocks
DAYS, STEPS_A_DAY, ROUNDING = 9, 3, 2
MINUTE = timedelta(minutes=1)


def clock(moment):
    return moment.hour * 60 + moment.minute


def minutes(start, end):
    return round((end.timestamp() - start.timestamp()) / 60)


@dataclass
class Lived:
    """A day and its night. No two days share a bedtime, a time asleep or a count of steps."""

    day: date
    zone: ZoneInfo
    bed: datetime
    woke: datetime
    asleep: int
    walks: list[tuple[datetime, int]]
    said: dict[str, set[float]] = field(default_factory=dict)  # all that anyone has said of it, by metric
    checked_in: bool = False

    def say(self, **values):
        for name, value in values.items():
            self.said.setdefault(name, set()).add(value)


class Life:
    def __init__(self, seed, folder, time_machine):
        self.random, self.folder, self.time = Random(seed), folder, time_machine
        self.member = join("Mia", None)
        self.phone = Phone(self.member, ANDROID)
        self.past = []
        self.held = {}  # by import, and None for what cannot be undone: {(date, what): value}
        self.held[None] = {}

    def live(self, day):
        random, number, zone = self.random, len(self.past), ZoneInfo(self.member.timezone)
        slept_by_day = self.past and self.past[-1].woke.hour > 10
        if random.random() < 0.35 and not slept_by_day:
            noon = datetime.combine(day, time(12))
            zone = ZoneInfo(random.choice([z for z in ZONES if self._hours_east(z, zone, noon) <= 9]))
            self.time.move_to(datetime.combine(day, time(19), zone).timestamp())
            move_to_zone(member=self.member, zone=zone.key)
        on_shift = random.random() < 0.25
        if on_shift:
            add_shifts(member=self.member, dates=[day], starts=time(22), ends=time(6))
        hour = 32 if on_shift else random.choice([22, 23, 24])
        bed = datetime.combine(day, time(), zone) + timedelta(hours=hour, minutes=5 * number)
        woke = (bed.astimezone(UTC) + (380 + 7 * number) * MINUTE).astimezone(zone)
        walks = [(datetime.combine(day, time(20, m), zone), 100 + 10 * number + m) for m in (1, 2)]
        self.past.append(Lived(day, zone, bed, woke, 330 + 7 * number, walks))
        self.time.move_to(walks[0][0].timestamp())
        add_entry(member=self.member, uid=uuid4(), metric="caffeine_mg", at=walks[0][0], amount=90 + number)
        self.time.move_to(woke.timestamp() + 600)

    @staticmethod
    def _hours_east(name, of, at):
        return (ZoneInfo(name).utcoffset(at) - of.utcoffset(at)) / timedelta(hours=1)

    def some_days(self):
        first = self.random.randrange(len(self.past))
        return self.past[first : self.random.randint(first + 1, len(self.past))]

    def upload(self, files, holds):
        path = saved(self.folder, "export.zip", zipped(files))
        call_command("import_data", "--member", "mia", path, stdout=io.StringIO(), stderr=io.StringIO())
        self.held[self.member.imports.filter(listed=True).first()] = holds

    def upload_clock_times(self):
        rows, days = ["Start;End;Sleep quality;Time in bed (seconds);Time asleep (seconds)"], self.some_days()
        for d in days:
            times = f"{d.bed:%F %T};{d.woke:%F %T}"
            rows.append(f"{times};80%;{60 * minutes(d.bed, d.woke)};{60 * d.asleep}")
            d.say(bedtime=clock(d.bed), wake_time=clock(d.woke), sleep_minutes=d.asleep)
        self.upload({"sleepdata.csv": "\n".join(rows)}, {(d.day, "night"): 1 for d in days})

    def upload_times_with_offsets(self):
        header = "day,type,bedtime_start,bedtime_end,total_sleep_duration,time_in_bed,awake_time"
        rows, days = [f"{header},deep_sleep_duration,rem_sleep_duration,efficiency"], self.some_days()
        for d in days:
            bed, asleep = d.bed + 2 * MINUTE, d.asleep + 3
            in_bed = minutes(bed, d.woke)
            lengths = ",".join(str(60 * n) for n in (asleep, in_bed, in_bed - asleep, 90, 110))
            times = f"{d.woke:%F},long_sleep,{bed.isoformat()},{d.woke.isoformat()}"
            rows.append(f"{times},{lengths},{round(100 * asleep / in_bed)}")
            d.say(bedtime=clock(bed), wake_time=clock(d.woke), sleep_minutes=asleep)
        self.upload({"sleep.csv": "\n".join(rows)}, {(d.day, "night"): 1 for d in days})

    def upload_steps_in_utc(self):
        walks = [(d.day, *walk) for d in self.some_days() for walk in d.walks]
        walks = walks[: self.random.choice([None, -1])]  # made in the middle of a day
        rows = [{"dateTime": f"{at.astimezone(UTC):%m/%d/%y %T}", "value": str(n)} for _, at, n in walks]
        self.upload({"steps-2026-03-01.json": rows}, {(day, at): n for day, at, n in walks})

    def push_in_utc(self):
        sleeps = []
        for d in self.some_days():
            length = minutes(d.bed, d.woke) - 1
            sleeps.append(
                {"session_end_time": d.woke.astimezone(UTC).isoformat(), "duration_seconds": 60 * length}
            )
            d.say(bedtime=clock(d.bed + MINUTE), wake_time=clock(d.woke), sleep_minutes=length)
            self.held[None][d.day, "night"] = 1
        self.phone.send({"sleep": sleeps})

    def correct(self):
        d, by = self.random.choice(self.past), self.random.choice([-60, 60, 120])
        choices = {
            "bedtime": clock(d.bed + by * MINUTE),
            "wake_time": clock(d.woke - by * MINUTE),
            "sleep_minutes": d.asleep + by,
            "in_bed_minutes": d.asleep - by,
        }
        values = dict(self.random.sample(sorted(choices.items()), self.random.randint(1, 2)))
        try:
            correct_day(member=self.member, day=d.day, values=values)
        except Refused:
            return
        d.say(**values)
        self.held[self.member.imports.filter(listed=True).first()] = {(d.day, "corrected"): 1}

    def check_in(self):
        d = self.random.choice(self.past)
        times = {"bedtime": d.bed.time(), "wake_time": d.woke.time()}
        diary = {"sleep_latency_minutes": 11, "awake_minutes": 20}
        answers = {"rating": 3, "measured": {}, "diary": diary, "habits": {"caffeine_mg": 0}}
        check_in(member=self.member, day=d.day, complete=True, sure=True, **times, **answers)
        d.say(bedtime=clock(d.bed), wake_time=clock(d.woke), sleep_minutes=minutes(d.bed, d.woke) - 31)
        d.checked_in, self.held[None][d.day, "night"] = True, 1

    def reorder(self):
        sources = self.random.sample(["oura", "sleep_cycle", "hc_webhook"], 3)
        reorder_sources(member=self.member, kind=Kind.SLEEP, sources=sources)

    def undo(self):
        if undoable := [batch for batch in self.held if batch and batch.can_undo]:
            undo(batch := self.random.choice(undoable))
            del self.held[batch]

    def step(self):
        ways = [self.upload_clock_times, self.upload_times_with_offsets, self.upload_steps_in_utc]
        ways += [self.push_in_utc, self.correct, self.check_in, self.reorder, self.undo]
        self.random.choice(ways)()

    def check(self):
        days = {day.date: day.values for day in self.member.days.all()}
        held = {key: value for holds in self.held.values() for key, value in holds.items()}
        assert days.keys() <= {d.day for d in self.past}
        for number, d in enumerate(self.past):
            values = days.get(d.day, {})
            assert_possible(values, d)
            for name in values.keys() & {"bedtime", "wake_time", "sleep_minutes"}:
                assert values[name] in d.said.get(name, ()), (d.day, name)
            assert not values.get("nap_minutes")
            assert values.get("steps", 0) == sum(held.get((d.day, at), 0) for at, _ in d.walks)
            assert values.get("caffeine_mg") == (90 + number if d.checked_in else None)
            if (d.day, "corrected") not in held:
                whole = {"bedtime", "wake_time", "sleep_minutes"} <= values.keys()
                assert whole == ((d.day, "night") in held), d.day
                if d.checked_in:
                    late = minutes(d.walks[0][0], d.bed) <= 9 * 60
                    assert values["late_caffeine_mg"] == (90 + number) * late


def assert_possible(values, lived):
    asleep, in_bed = values.get("sleep_minutes"), values.get("in_bed_minutes")
    if {"bedtime", "wake_time"} <= values.keys():
        noon = datetime.combine(lived.day, time(12), lived.zone)
        gained = max(0, minutes(noon, noon + timedelta(1)) - 1440)
        span = (values["wake_time"] - values["bedtime"]) % 1440 + gained + ROUNDING
        assert (asleep or 0) <= span and (in_bed or 0) <= span, values
    if asleep:
        assert values.get("deep_minutes", 0) + values.get("rem_minutes", 0) <= asleep + ROUNDING, values
    if asleep and in_bed:
        assert asleep + values.get("awake_minutes", 0) <= in_bed + ROUNDING, values
        if "sleep_efficiency_pct" in values:
            assert values["sleep_efficiency_pct"] == pytest.approx(100 * asleep / in_bed, abs=1), values


@pytest.mark.parametrize("seed", sorted({*range(LIVES), 21, 51}))  # those two fly far west
def test_no_night_is_impossible_and_no_date_moves(db, tmp_path, time_machine, seed):
    life, first = Life(seed, tmp_path, time_machine), STARTS[seed % len(STARTS)]
    for number in range(DAYS):
        life.live(first + timedelta(number))
        life.check()
        for _ in range(STEPS_A_DAY):
            life.step()
            life.check()
