"""Arithmetic with times that stays right when the clocks change."""

from datetime import UTC, datetime, time, timedelta

ONE_DAY = timedelta(days=1)


def after(start: datetime, seconds: float) -> datetime:
    """That much real time later. Plain addition would be an hour off across a clock change."""
    return (start.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(start.tzinfo)


def minutes_between(start: datetime, end: datetime) -> float:
    """Real time, which differs from the clock's across a clock change."""
    return (end.timestamp() - start.timestamp()) / 60


def minutes_of(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def clock_of(minutes: float) -> time:
    return time(*divmod(round(minutes) % 1440, 60))
