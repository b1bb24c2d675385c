"""A question, its progress and a look in words. None of them says which way the data leans."""

from devices.metrics import Unit, is_tag, metric
from insights.catalogue.levers import LEVERS_BY_KEY, Lever
from insights.catalogue.phrases import uncapitalised

_HABITS = {
    "sleep": "how long I sleep",
    "bedtime": "my bedtime",
    "steps": "how much I walk",
    "naps": "napping",
    "meal_to_bed": "the time of my last meal",
    "tag:alcohol": "alcohol",
    "tag:caffeine": "caffeine",
    "tag:late_caffeine": "late caffeine",
}
_OUTCOMES = {
    "night_rating": "how my night feels",
    "sleep_latency_minutes": "how soon I fall asleep",
    "sleep_minutes": "how long I sleep",
    "awake_minutes": "how long I lie awake",
    "awakenings": "how often I wake",
}
# Habits that many nights have none of. The others are compared as more against less.
_SOME_OR_NONE = ("alcohol", "exercise", "late_exercise", "late_caffeine", "naps")


def question_text(lever: Lever, outcome: str) -> str:
    affected = _OUTCOMES.get(outcome) or f"my {uncapitalised(metric(outcome).label)}"
    return f"Does {habit_words(lever)} affect {affected}?"


def habit_words(lever: Lever) -> str:
    if is_tag(lever.key) and lever.key not in LEVERS_BY_KEY:
        return f"“{lever.title.lower()}”"
    return _HABITS.get(lever.key) or uncapitalised(lever.title)


def has_two_sides(lever: Lever) -> bool:
    return lever.key in _SOME_OR_NONE or metric(lever.habit).unit is Unit.YES_NO


def too_early_text(counts: list[tuple[int, str]]) -> str:
    nights = " and ".join(f"{count} {what}" for count, what in counts)
    return (
        f"I have looked at your {nights}. It is too early to tell. Nights differ for many reasons, so this "
        "is the usual result of a look, and it does not mean that there is no effect. "
        "You can keep going as you are, or we can plan an experiment."
    )
