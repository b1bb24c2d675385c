"""What may be tested: a lever, an outcome, and what the test must allow for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.levers import LEVERS, HabitReading, Lever, lever_of
from insights.catalogue.outcomes import BETTER
from insights.catalogue.tags import objection

# Each confounder, with the name that it shares with others that measure the same thing. Bedtime is inside
# the time from a meal to bed, and a later one leaves more day to walk in. Time awake is never a lever.
# Sleep is none: it is a way in which a habit reaches the next day.
CONFOUNDERS = {
    lever.habit: lever.overlaps
    for lever in LEVERS
    if lever.reading is HabitReading.THAT_DAY and not lever.adds_time_in_bed
}
TIMING = ("bedtime", "time_awake_minutes")
CONFOUNDERS |= dict.fromkeys(TIMING, "night")


@dataclass(frozen=True)
class Hypothesis:
    lever: Lever
    outcome: str

    @property
    def key(self) -> str:
        return f"{self.lever.key}:{self.outcome}"

    @property
    def direction(self) -> int:
        """The only sign of effect that may become advice: +1 where more habit goes with more outcome."""
        return self.lever.healthy * BETTER[self.outcome]

    @property
    def confounders(self) -> tuple[str, ...]:
        """Besides these, a test allows for the member's other tags, weekday, drift and the night before."""
        return tuple(name for name in CONFOUNDERS if name not in inseparable(self.lever))


@cache
def inseparable(lever: Lever) -> frozenset[str]:
    """The metrics that say the same as the lever: adjusting for them would remove the lever itself."""
    same = {name for name, group in CONFOUNDERS.items() if group and group == lever.overlaps}
    return frozenset(same | {lever.habit} if lever.reading is HabitReading.THAT_DAY else same)


def hypotheses(choices: Choices, tags: Mapping[str, int] = MappingProxyType({})) -> Sequence[Hypothesis]:
    """All that is switched on. `tags` are a member's own, with +1 where more is the healthy way, else -1."""
    own = [lever_of(tag, healthy) for tag, healthy in sorted(tags.items()) if not objection(tag, healthy)]
    levers = [lever for lever in dict.fromkeys([*LEVERS, *own]) if choices.get(lever.key, SHIPPED).enabled]
    pairs = (Hypothesis(lever, outcome) for lever in levers for outcome in lever.outcomes)
    return [pair for pair in pairs if choices.get(pair.key, SHIPPED).enabled]
