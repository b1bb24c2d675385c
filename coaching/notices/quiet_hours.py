"""When not to disturb someone: in a rostered or scheduled sleep, else chosen hours, else usual sleep."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from django.utils import timezone

from accounts.access import member_of
from accounts.models import Member, User
from coaching.notices.models import NoticeChoices
from devices.selectors.schedule import Interval, Schedule

WIND_DOWN = timedelta(minutes=30)  # quiet before a sleep
MARGIN = timedelta(hours=1)  # a good hour is at least this far from quiet hours
STAFF_NIGHT = time(22), time(7)


@dataclass(frozen=True)
class QuietHours:
    choices: NoticeChoices
    member: Member | None

    @classmethod
    def of(cls, user: User) -> "QuietHours":
        return cls(NoticeChoices.of(user), member_of(user))

    @property
    def zone(self) -> tzinfo:
        return self.member.zone if self.member else timezone.get_default_timezone()

    def over_at(self, now: datetime, margin: timedelta = timedelta()) -> datetime:
        """The first moment from `now` on that is not quiet, nor within `margin` of it."""
        now = now.astimezone(UTC)
        for begin, end in sorted(self._around(now)):
            if begin - margin <= now < end + margin:
                now = end + margin
        return now

    def next_begins(self, now: datetime) -> datetime | None:
        return min((begin for begin, _ in self._around(now) if begin > now), default=None)

    def _around(self, now: datetime) -> Iterator[Interval]:
        """In UTC, where arithmetic is not upset by a change of the clocks."""
        today = now.astimezone(self.zone).date()
        schedule = Schedule(self.member) if self.member else None
        for day in (today + timedelta(offset) for offset in range(-2, 2)):
            begin, end = (moment.astimezone(UTC) for moment in self._after(day, schedule))
            if begin < end:
                yield begin, end

    def _after(self, day: date, schedule: Schedule | None) -> Interval:
        """The quiet that follows this waking day. Hours that begin before noon begin on the next date."""
        begin, end = self.choices.quiet_from, self.choices.quiet_until
        if schedule and (not begin or schedule.rostered(day) or schedule.set_by_coach(day)):
            sleep = schedule.sleep(day)
            return sleep[0] - WIND_DOWN, sleep[1]
        if begin is None or end is None:
            begin, end = STAFF_NIGHT
        day += timedelta(begin.hour < 12)
        return (
            datetime.combine(day, begin, self.zone),
            datetime.combine(day + timedelta(end < begin), end, self.zone),
        )


def next_good_hour(member: Member, now: datetime) -> datetime:
    """When the member is well awake, and not about to sleep. That may be `now`."""
    quiet = QuietHours(NoticeChoices.of(member.user) if member.user else NoticeChoices(), member)
    return quiet.over_at(now, MARGIN)
