"""What short lists of English words make of a coach's advice. They warn and suggest, and decide nothing."""

import re
from collections.abc import Collection

from django.utils.dates import WEEKDAYS

from coaching.advice.models import Recommendation
from coaching.advice.selectors.restrictions import named_by, why_closed
from devices.metrics import is_yes_no
from devices.selectors import units_of
from insights.catalogue.levers import lever_of
from insights.catalogue.topics import TOPICS, topic_of
from insights.telling.targets import contradiction

_DAYS = re.compile(
    rf"\b({'|'.join(map(str, WEEKDAYS.values()))}|weekend|weekday|weeknight)s?\b", re.IGNORECASE
)


def doubts_about(advice: Recommendation, closed: Collection[str]) -> list[str]:
    """Grave enough that the advice waits until the coach has looked again."""
    doubts = []
    if named := named_by(advice.words, closed):
        doubts.append(
            f"These words touch on “{named.label}”, which is {why_closed(named.key, advice.member)}."
        )
    if advice.target is not None and not is_yes_no(advice.habit):
        lever = lever_of(advice.lever, advice.direction)
        if other := contradiction(advice.action, lever, advice.target, units_of(advice.member)):
            doubts.append(f"Your words say {other}, but the target is {advice.aim}.")
    return doubts


def hints_about(advice: Recommendation, drafted_action: str) -> list[str]:
    """Only worth a glance, and only where the words are the coach's own."""
    if advice.action == drafted_action:
        return []
    hints = []
    if not advice.days and (day := _DAYS.search(advice.action)):
        hints.append(f"Your words mention {day[0]}, but it is set for every day.")
    if not advice.topic and (named := named_by(advice.words, TOPICS)):
        hints.append(f"It has no topic. Is it about “{named.label}”?")
    if advice.target is None and TOPICS["timing"].named_in(advice.action):
        hints.append("For the plan to follow bed and rising times, set them under Advice, Sleep schedule.")
    if drafted_action and advice.habit and not topic_of(advice.habit).named_in(advice.action):
        hints.append("Check that the target still fits your words.")
    return hints
