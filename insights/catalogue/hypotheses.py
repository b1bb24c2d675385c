"""What may be tested: a lever, an outcome, and what the test must allow for."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

from devices.metrics import TAG_PREFIX
from devices.own_measures import OWN_PREFIX, own_among
from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.levers import LEVERS, HabitReading, Lever, lever_of
from insights.catalogue.outcomes import ASLEEP, BETTER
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


@cache  # a large practice has a million rows, and few keys
def split_key(key: str) -> tuple[str, str]:
    """A hypothesis's lever and outcome. Either may have a prefix that ends in a colon."""
    at = key.index(":", len(TAG_PREFIX) if key.startswith((TAG_PREFIX, OWN_PREFIX)) else 0)
    return key[:at], key[at + 1 :]


def own_levers(names: Iterable[str]) -> list[Lever]:
    """Of these metrics, the practice's own habits that may become advice."""
    return [lever_of(own.name, own.better) for own in own_among(names) if own.is_mined and not own.is_outcome]


def outcomes_of(lever: Lever, recorded: Collection[str]) -> tuple[str, ...]:
    """Its listed outcomes, and those of the practice's own that are among the `recorded` metrics.

    Those are not set against earlier days' habits, which an earlier bout may have changed. Nor are they set
    against bedtime where sleep is known, which would tell one thing twice.
    """
    if lever.reading is not HabitReading.THAT_DAY or (lever.is_a_time and ASLEEP in recorded):
        return lever.outcomes
    return (*lever.outcomes, *(own.name for own in own_among(recorded) if own.is_mined and own.is_outcome))


def hypotheses(
    choices: Choices, tags: Mapping[str, int] = MappingProxyType({}), recorded: Collection[str] = ()
) -> Sequence[Hypothesis]:
    """All that is switched on, with the practice's own measures that are among the `recorded` metrics.

    `tags` are a member's own, with +1 where more is the healthy way, else -1.
    """
    own = [lever_of(tag, healthy) for tag, healthy in sorted(tags.items()) if not objection(tag, healthy)]
    own += own_levers(recorded)
    levers = [lever for lever in dict.fromkeys([*LEVERS, *own]) if choices.get(lever.key, SHIPPED).enabled]
    pairs = (Hypothesis(lever, outcome) for lever in levers for outcome in outcomes_of(lever, recorded))
    return [pair for pair in pairs if choices.get(pair.key, SHIPPED).enabled]
