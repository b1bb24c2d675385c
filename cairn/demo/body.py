"""A runner who is building up to a race, and a member who is losing weight."""

from datetime import datetime, time, timedelta
from random import Random

from django.utils import timezone

from accounts.models import Member
from cairn.demo.diary import join
from cairn.demo.people import People
from coaching.goals.models import Goal
from devices.events import MEAL, Daily, Event, Reading, Sleep, Workout
from devices.metrics import EATEN, RUNNING
from devices.records import to_record
from devices.services.imports import begin_import, store
from insights.methods.weight import WEIGHT

DAYS = 112
# From Monday: the sport, its minutes, the effort and its metres a minute. The other days are rest.
WEEK = {
    1: ("running", 50, 7, 200),
    2: ("strength_training", 40, 4, 0),
    3: ("running", 45, 3, 175),
    5: ("running", 90, 5, 180),
    6: ("cycling", 70, 2, 400),
}


def add_athlete_and_weigher(people: People) -> None:
    _train(join("Rafa Quintero", people), Random(2))
    _weigh(join("Willa Osei", people), Random(3))


def _train(member: Member, random: Random) -> None:
    today, tired = timezone.localdate(timezone=member.zone), 0.0
    watch: list[Event] = []
    felt: list[Event] = []
    for back in range(DAYS, 0, -1):
        day, week = today - timedelta(back), (DAYS - back) // 7
        feelings = {"energy": 4.6 - tired / 160, "soreness": 1 + tired / 170}
        felt.append(Daily(day, {n: min(5, max(1, round(random.gauss(v, 0.5)))) for n, v in feelings.items()}))
        tired *= 0.6
        if day.weekday() in WEEK:
            sport, usual, effort, speed = WEEK[day.weekday()]
            minutes = round(usual * (0.6 if week % 4 == 3 else 0.8 + week / 30) * random.uniform(0.9, 1.1))
            start, load = datetime.combine(day, time(17, 30), member.zone), minutes * effort
            metres, pulse = (
                minutes * speed * random.uniform(0.96, 1.04),
                108 + 8 * effort + random.randint(-4, 4),
            )
            rated = effort if back > 1 else None  # the latest is left for the visitor to rate
            end = start + timedelta(minutes=minutes)
            watch.append(Workout(start, end, minutes, sport, "", metres or None, pulse, load / 3, rated))
            tired += 0.4 * load
        night = {"hrv_ms": random.gauss(74 - tired / 18, 4), "sleep_minutes": round(random.gauss(455, 25))}
        felt.append(Daily(day, night, "ring"))
        watch.append(Daily(day, {"exercise_minutes": 0}))
    _upload(member, "garmin", "Made-up watch export", watch)
    _upload(member, "spreadsheet", "Made-up diary", felt)
    member.goals.create(text="Run the spring half marathon")
    number = {"metric": RUNNING, "target": 45 / 7, "at_least": True}
    member.goals.create(text="Build up to 45 km a week", set_on=today - timedelta(weeks=12), **number)


def _weigh(member: Member, random: Random) -> None:
    """Half a kilo a week at first, and lately faster than is advised."""
    today, weight = timezone.localdate(timezone=member.zone), 94.0
    weighings: list[Event] = []
    for back in range(DAYS, 0, -1):
        weight -= (0.5 if back > 30 else 1.25) / 7
        if random.random() < 0.8:
            at = datetime.combine(today - timedelta(back), time(7, 30), member.zone)
            weighings.append(Reading(WEIGHT, at, round(random.gauss(weight, 0.35), 1)))
    _upload(member, "withings", "Made-up scale export", weighings)
    _bring_android_apps(member, random)
    number = {"metric": WEIGHT, "start": 94, "target": 78, "at_least": False}
    Goal.objects.create(member=member, text="Get back to 78 kg", set_on=today - timedelta(DAYS), **number)
    walked: list[Event] = [
        Daily(today - timedelta(back), {"steps": round(random.gauss(4500 if back > 35 else 8200, 1100))})
        for back in range(DAYS, 0, -1)
    ]
    _upload(member, "google_fit", "Made-up step counts", walked)


def _bring_android_apps(member: Member, random: Random) -> None:
    """A food diary and ten days of a watch. Health Connect holds the same nights, which count once."""
    today = timezone.localdate(timezone=member.zone)
    nights: list[Event] = []
    food: list[Event] = []
    for back in range(11, 1, -1):
        noon = datetime.combine(today - timedelta(back), time(12), member.zone)
        bed, in_bed = noon + timedelta(minutes=random.randint(630, 690)), random.randint(450, 500)
        values = {"in_bed_minutes": in_bed, "sleep_minutes": in_bed - random.randint(20, 40)}
        nights.append(Sleep(bed, bed + timedelta(minutes=in_bed), dict(values)))
        food += Reading("caffeine_mg", noon.replace(hour=8), 95), Reading(MEAL, noon.replace(hour=19), 1)
    for back in range(56, 0, -1):
        if (chance := random.random()) < 0.9:  # and on some of those days only breakfast
            kcal = random.gauss(2050 if back > 30 else 1600, 200) if chance > 0.1 else random.gauss(420, 60)
            food.append(Daily(today - timedelta(back), {EATEN: round(kcal)}))
    _upload(member, "samsung_health", "Made-up Samsung Health export", nights)
    _upload(member, "health_connect", "Made-up Health Connect export", nights)
    _upload(member, "cronometer", "Made-up food diary", food)


def _upload(member: Member, source: str, name: str, events: list[Event]) -> None:
    store(
        begin_import(member=member, name=name, by=member.user), [to_record(source, each) for each in events]
    )
