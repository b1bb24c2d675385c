"""A member with no wearable, who only checks in, and one who works nights."""

from datetime import date, time, timedelta
from random import Random
from uuid import uuid4

from django.utils import timezone

from accounts.kinds import USUAL
from accounts.models import Member, User
from accounts.services.members import free_handle, set_consent
from cairn.demo.people import People
from coaching.advice.models import Recommendation
from coaching.advice.services.sending import write_own
from coaching.diary.services.check_ins import check_in
from coaching.diary.services.log import add_entry
from devices.selectors.schedule import Schedule, waking_date
from devices.services.roster import add_shifts
from devices.units import CUP_MG
from insights.catalogue.guidelines import GUIDELINES

NIGHTS = 9
ADVICE = ("wind_down", "no_screen_in_bed", "dry_evenings", "earlier_meal", "weekly_exercise", "last_coffee")


def add_diarists(people: People) -> None:
    random = Random(1)
    nora, theo = (join(name, people) for name in ("Nora Bell", "Theo Walsh"))
    today = timezone.localdate()
    on_nights = [today + timedelta(n) for n in range(-NIGHTS, 14) if n % 7 in (1, 2, 3)]
    add_shifts(member=theo, dates=on_nights, starts=time(22), ends=time(6))
    for member in (nora, theo):
        schedule, day = Schedule(member), waking_date(member, timezone.now())
        for back in range(NIGHTS + 1, 1, -1):  # last night is left for the visitor to check in
            _keep_diary(member, schedule, day - timedelta(back), random)
        add_entry(member=member, uid=uuid4(), metric="caffeine_mg", at=timezone.now(), amount=CUP_MG)
        _advise(member)


def _keep_diary(member: Member, schedule: Schedule, day: date, random: Random) -> None:
    bed, woke = (
        (usual + timedelta(minutes=5 * random.randint(-7, 7))).time() for usual in schedule.sleep(day)
    )
    wakings = random.randint(0, 2)
    check_in(
        member=member,
        day=day,
        bedtime=bed,
        wake_time=woke,
        rating=4 - wakings + random.randint(0, 1),
        measured={},
        diary={
            "sleep_latency_minutes": 5 * random.randint(2, 5),
            "awakenings": wakings,
            "awake_minutes": 10 * wakings,
        },
        habits={"caffeine_mg": CUP_MG * random.randint(1, 3), "alcohol_drinks": random.choice((0, 0, 1))},
        complete=True,
        measures={"energy": 4 - wakings + random.randint(-1, 1)},
        note="The neighbour's dog barked for half the night." if wakings == 2 and day.day % 2 else "",
    )


def _advise(member: Member) -> None:
    """More than a plan holds, so that it has several steps at any hour and a missed one is replaced."""
    assert member.coach
    for guideline in (GUIDELINES[key] for key in ADVICE):
        title, text, action = guideline.title, guideline.text, guideline.action
        write_own(
            member=member, coach=member.coach, guideline=guideline, title=title, text=text, action=action
        )
    member.recommendations.update(response=Recommendation.Response.TRYING)


def join(name: str, people: People) -> Member:
    coach, email = people.coaches[0], f"{name.split()[0].lower()}@demo.example"
    user = User.objects.create(name=name, email=email, password=coach.password)
    member = Member.objects.create(
        handle=free_handle(name), name=name, user=user, coach=coach, timezone="Europe/London"
    )
    set_consent(member=member, coach=coach, kinds=USUAL, pooling=True, coach_may_upload=False)
    return member
