"""Works out each date's values from timed events, and the habits that are defined by their distance from bed.

Those use the delay operator of the N-of-1 sleep model: "A, then bed between tb and te later".
"""

from datetime import date

from devices.clocks import ONE_DAY
from devices.events import MEAL
from devices.merging.counts import offer_counts
from devices.merging.nights import WINDOWED, find_nights, offer_naps, offer_night
from devices.merging.offers import Offers
from devices.merging.possible import ROUNDING
from devices.merging.readings import DAY_STARTS, combined, readings_by_day
from devices.merging.sleeps import Block, blocks
from devices.merging.versions import Timeline
from devices.merging.waking import HOUR, WakingDays
from devices.merging.workouts import Effort, Session, distances, sessions_by_day
from devices.metrics import COUNTED
from devices.records import Point, date_at, offset_of
from devices.sources import OWN

LATE_CAFFEINE = (0, 9 * HOUR)
LATE_EXERCISE = (-HOUR, 3 * HOUR)  # from its end; a workout is sometimes stopped from bed
LAST_MEAL = (0, 12 * HOUR)  # any longer, and the last meal was most likely not logged


def offer_timed(timeline: Timeline, offers: Offers) -> None:
    sleeps = [block for origin, sessions in timeline.sleeps.items() for block in blocks(origin, sessions)]
    nights = find_nights(sleeps, offers.priority, _windows_sent(timeline))
    for name in COUNTED & timeline.series.keys():
        offer_counts(name, timeline.series[name], offers)
    for day, accounts in nights.items():
        offer_night(day, accounts, offers)
    waking = WakingDays(nights, offers)
    offer_naps(sleeps, nights, lambda nap: waking.date_of_moment(nap.start, day_starts=DAY_STARTS), offers)
    trained = sessions_by_day(timeline.workouts, offers.priority, waking)
    for day, sessions in trained.items():
        _offer_exercise(day, [session.counted for session in sessions], waking, offers)
    for day, sessions in trained.items():
        _offer_load(day, sessions, offers)
    _offer_distances(timeline, trained, waking, offers)
    for name in timeline.series.keys() - COUNTED:
        days = readings_by_day(name, timeline.series[name], offers.priority, waking)
        for day, (points, source) in days.items():
            _offer_readings(day, name, points, source, waking, offers)
    for day, accounts in nights.items():
        _offer_before_night(day, accounts[0], waking, offers)


def _windows_sent(timeline: Timeline) -> set[date]:
    return {
        date_at(point.at + point.offset)
        for series in timeline.series.values()
        for origin, points in series.items()
        if origin.source in WINDOWED
        for point in points
    }


def then_bed(at: int, bed: int, delay: tuple[int, int]) -> bool:
    return delay[0] <= bed - at <= delay[1]


def _offer_exercise(day: date, efforts: list[Effort], waking: WakingDays, offers: Offers) -> None:
    source, bed = efforts[0].source, waking.bed(day, efforts[0].offset)
    offers.add(day, "exercise_minutes", sum(effort.minutes for effort in efforts), source)
    if bed is not None:
        late = sum(effort.minutes for effort in efforts if then_bed(effort.end, bed, LATE_EXERCISE))
        _offer_part(day, "late_exercise_minutes", late, "exercise_minutes", source, offers)


def _offer_load(day: date, sessions: list[Session], offers: Offers) -> None:
    """Minutes times effort (Foster 2021), known only once each of the day's sessions has an effort."""
    loads = [each.counted.minutes * effort for each in sessions if (effort := each.fact("effort"))]
    if len(loads) < len(sessions):
        return
    offers.add(day, "training_load", round(sum(loads)), sessions[0].records[0][0])
    # A day of rest is 0 only beside a rated day, or everyone who never rates would have nothing but zeros.
    for beside in (day - ONE_DAY, day + ONE_DAY):
        if (exercise := offers.best(beside, "exercise_minutes")) and exercise[0] == 0:
            offers.add(beside, "training_load", 0, exercise[1])


def _offer_distances(
    timeline: Timeline, trained: dict[date, list[Session]], waking: WakingDays, offers: Offers
) -> None:
    """A workout logged by hand has no sport, and can displace a device's run, whose distance still counts."""
    recorded = {origin: found for origin, found in timeline.workouts.items() if origin.source != OWN}
    if len(recorded) < len(timeline.workouts):
        for day, sessions in sessions_by_day(recorded, offers.priority, waking).items():
            for name, (far, source) in distances(sessions).items():
                if far:
                    offers.add(day, name, far, source)
    for day, sessions in trained.items():
        for name, (far, source) in distances(sessions).items():
            offers.add(day, name, far, source)


def _offer_readings(
    day: date, name: str, points: list[Point], source: str, waking: WakingDays, offers: Offers
) -> None:
    if name != MEAL:
        offers.add(day, name, combined(name, points), source)
    if name not in (MEAL, "caffeine_mg") or (bed := waking.bed(day, points[-1].offset)) is None:
        return
    if name == "caffeine_mg":
        late = sum(point.value for point in points if then_bed(point.at, bed, LATE_CAFFEINE))
        _offer_part(day, "late_caffeine_mg", late, name, source, offers)
    elif meals := [point.at for point in points if then_bed(point.at, bed, LAST_MEAL)]:
        offers.add(day, "meal_to_bed_minutes", (bed - max(meals)) / 60, source)


def _offer_part(day: date, name: str, value: float, whole: str, source: str, offers: Offers) -> None:
    """The whole may have been corrected downwards, and a part that exceeds it is unknown."""
    if (best := offers.best(day, whole)) and (value <= best[0] + ROUNDING or source != best[1]):
        offers.add(day, name, value, source)


def _offer_before_night(day: date, night: Block, waking: WakingDays, offers: Offers) -> None:
    offset = offset_of(night.start)
    woke, bed = waking.woke(day - ONE_DAY, offset), waking.bed(day, offset)
    if woke is not None and bed is not None:
        offers.add(day, "time_awake_minutes", (bed - woke) / 60, night.origin.source)
    for whole, part in (("exercise_minutes", "late_exercise_minutes"), ("caffeine_mg", "late_caffeine_mg")):
        best = offers.best(day, whole)
        if best and best[0] == 0:
            offers.add(day, part, 0, best[1])
