"""A member with insomnia, three weeks into a sleep schedule."""

from datetime import date, time, timedelta
from random import Random

from django.utils import timezone

from accounts.models import Member
from cairn.demo.diary import join
from cairn.demo.people import People
from coaching.diary.services.check_ins import check_in
from coaching.intake.services import save_intake
from devices.clocks import clock_of
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors.schedule import waking_date

RISE = 6 * 60 + 30
# By week: into bed, and the minutes awake before, within and after sleep. The first two have no schedule.
WEEKS = ((-125, 65, 70, 35), (-125, 70, 65, 40), (30, 25, 25, 10), (15, 20, 20, 5), (0, 15, 15, 5))


def add_sleep_schedule(people: People) -> None:
    member, random = join("Sunita Varga", people), Random(4)
    save_intake(member=member, answers={"lies_awake": True}, goals=["Stop lying awake for hours"])
    first = waking_date(member, timezone.now()) - timedelta(7 * len(WEEKS))
    for number, week in enumerate(WEEKS):
        start, is_latest = first + timedelta(7 * number), number == len(WEEKS) - 1
        if number >= 2:  # the service starts a schedule tonight, and these are in the past
            SleepSchedule.objects.create(
                member=member,
                coach=people.coaches[0],
                bedtime=clock_of(week[0]),
                rise_time=time(*divmod(RISE, 60)),
                first=start,
                last=None if is_latest else start + timedelta(6),
                state=SleepSchedule.State.RUNNING if is_latest else SleepSchedule.State.CHANGED,
            )
        for night in range(6 if is_latest else 7):  # last night is left for the visitor to check in
            _tell(member, start + timedelta(night), week, random)


def _tell(member: Member, day: date, week: tuple[int, int, int, int], random: Random) -> None:
    bed, up = week[0] + 5 * random.randint(-1, 3), RISE + random.choice((0, 0, 0, 5, 10, 40))
    before, within, after = (5 * round(usual * random.uniform(0.6, 1.4) / 5) for usual in week[1:])
    check_in(
        member=member,
        day=day,
        bedtime=clock_of(bed),
        fell_asleep=clock_of(bed + before),
        wake_time=clock_of(up - after),
        got_up=clock_of(up),
        rating=2 if within > 40 else random.randint(3, 4),
        measured={},
        diary={"awakenings": 1 + within // 30, "awake_minutes": within},
        habits={},
        measures={"energy": random.randint(2, 3) + (within < 20)},
    )
