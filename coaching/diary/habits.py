"""What a member can log with one tap. A new button is one new entry."""

from collections.abc import Mapping
from dataclasses import dataclass

from devices.events import MEAL
from devices.metrics import PERIOD, is_tag, metric
from devices.own_measures import is_own, own_measure
from devices.selectors.so_far import TIMED_HABITS
from devices.units import CUP_MG, KILOS, Units
from insights.methods.weight import WEIGHT


@dataclass(frozen=True)
class Habit:
    metric: str
    label: str
    tap: float | None  # what one tap logs, in the metric's unit; None where the amount must be given
    unit: str = ""  # in which the member gives an amount; without one, it happened or it did not
    size: float = 1  # of that unit, in the metric's
    least: float = 1  # for one entry, in the member's unit
    most: float = 1

    def in_words(self, amount: float) -> str:
        count = round(amount / self.size, 1)
        if is_own(self.metric) and self.unit:
            return Units().figure(self.metric, amount)
        return f"{count:g} {self.unit.removesuffix('s') if count == 1 else self.unit}" if self.unit else ""


HABITS = {
    habit.metric: habit
    for habit in (
        Habit("caffeine_mg", "Coffee", CUP_MG, "cups", CUP_MG, least=0.1, most=20),
        Habit("alcohol_drinks", "Alcohol", 1, "drinks", least=0.1, most=30),
        Habit(MEAL, "Meal", 1),
        Habit("exercise_minutes", "Workout", 30, "min", most=720),
        Habit("screen_minutes", "Screen time", 30, "min", most=1440),
        Habit("stress", "Stress", 4, "out of 5", most=5),
        Habit(PERIOD, "Period", 1),
        Habit(WEIGHT, "Weight", None, "kg", least=20, most=400),
    )
}
WEIGHT_IN_POUNDS = Habit(WEIGHT, "Weight", None, "lb", KILOS["lb"], least=45, most=880)


def habit_of(name: str, spellings: Mapping[str, str] | None = None, *, imperial: bool = False) -> Habit:
    if name == WEIGHT and imperial:
        return WEIGHT_IN_POUNDS
    if own := is_own(name) and own_measure(name):
        if own.yes_no:
            return Habit(name, own.label, 1)
        return Habit(name, own.label, None, own.unit or f"out of {own.high:g}", 1, own.low, own.high)
    if is_tag(name):
        return Habit(name, (spellings or {}).get(name) or metric(name).label, 1)
    return HABITS[name]


def waits_for_check_in(name: str) -> bool:
    """One logged coffee may not have been the only one. A workout, a tag and stress count at once."""
    return name in TIMED_HABITS


def can_confirm(name: str) -> bool:
    """Stress and weight have no total and no "none", and nobody wants a daily question on their period."""
    return is_tag(name) or (name in HABITS and name not in ("stress", WEIGHT, PERIOD))
