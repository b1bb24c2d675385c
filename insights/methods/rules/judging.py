"""Which of a member's hypotheses reach the coach."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from math import log2

from devices.metrics import is_yes_no
from insights.catalogue.hypotheses import Hypothesis, split_key
from insights.catalogue.levers import lever_of
from insights.drafts import Json
from insights.methods.rules.pooling import COMMON, PriorData, posterior, share_touched
from insights.methods.rules.summary import MemberStatistics, pool_name

# These values were chosen on the simulator, to keep false rules under one in ten.
# A member's first rules enter at the practice's bar. Looking every night would then pile up rules that only
# just passed, so a further one must reach a higher bar. It stays until it falls well below either.
FURTHER, STAY = 0.87, 0.5
# The member's own evidence, in standard errors, whatever the practice says. 1.28 is a one-sided test at 10%.
OWN_TO_ENTER, OWN_TO_STAY = 1.28, 0.8
# Where nearly everyone has an effect, that is all that keeps out a member who has none. So it rises with each
# doubling of their nights, in which chance has had more looks.
SHORT_HISTORY, FOR_A_DOUBLING, OWN_AT_MOST = 45, 0.6, 2.0
RISK = 0.75  # the lowest bar for a yes/no outcome, where a few chance events can look like a lot
TOLD_AS_NOTHING = 0.05  # a sentence would round a smaller effect to 0


@dataclass(frozen=True)
class RuleVerdict:
    hypothesis: Hypothesis
    probability: float
    shrink: float  # the share of the member's own slope or step that later months should bear out
    effect: float  # to expect in those months, in the outcome's unit
    members: int  # in whom the practice tested it
    share: float | None  # of them, for whom it seems to hold; None while they are too few to show
    slope: float | None  # their mean effect, for one unit of the habit

    @property
    def key(self) -> str:
        return self.hypothesis.key


def judge(summary: MemberStatistics, prior: PriorData, standing: Set[str]) -> list[RuleVerdict]:
    """The member's rules, surest first, one for each habit and outcome. `standing` holds the current keys."""
    if not summary:
        return []
    chances, shrinks, straight = (
        dict(zip(summary, each.tolist(), strict=True)) for each in posterior(summary, prior)
    )

    def passing(keys: Iterable[str]) -> list[RuleVerdict]:
        verdicts = (_verdict(summary, key, chances[key], shrinks[key], straight[key], prior) for key in keys)
        # The member is told the effect and shown the two sides, so both must point the safe way too.
        return _surest_first(
            v
            for v in verdicts
            if min(v.hypothesis.direction * each for each in (v.effect, summary[v.key]["effect"] * v.shrink))
            > TOLD_AS_NOTHING
        )

    own = {key: max(entry["z"][:2]) for key, entry in summary.items()}
    kept = passing(
        key for key in summary.keys() & standing if chances[key] >= STAY and own[key] >= OWN_TO_STAY
    )
    bar = FURTHER if kept else min(FURTHER, prior["bar"])

    def enters(key: str) -> bool:
        if key not in COMMON:
            least = max(bar, RISK) if is_yes_no(split_key(key)[1]) else bar
            return bool(chances[key] >= least and own[key] >= OWN_TO_ENTER)
        likely = chances[key] >= min(FURTHER, prior.get("common_bar", 1))
        return bool(likely and _shows_it(summary[key]))

    entering = passing(filter(enters, summary))
    rules: dict[tuple[str, str], RuleVerdict] = {}
    for verdict in kept + entering:
        rules.setdefault((verdict.hypothesis.lever.habit, verdict.hypothesis.outcome), verdict)
    return _surest_first(rules.values())


def _shows_it(entry: Json) -> bool:
    """As a slope, or as a step, which is a second try and so has a bar that rises twice as fast."""
    rise = FOR_A_DOUBLING * log2(max(entry["information"][0] / SHORT_HISTORY, 1))
    rise = min(rise, OWN_AT_MOST - OWN_TO_ENTER)
    slope, step = entry["z"][:2]
    return bool(slope >= OWN_TO_ENTER + rise or step >= OWN_TO_ENTER + 2 * rise)


def _surest_first(verdicts: Iterable[RuleVerdict]) -> list[RuleVerdict]:
    return sorted(verdicts, key=lambda verdict: (-verdict.probability, verdict.key))


def _verdict(
    summary: MemberStatistics, key: str, chance: float, shrink: float, straight: float, prior: PriorData
) -> RuleVerdict:
    (lever, outcome), own = split_key(key), summary[key]
    pair = Hypothesis(lever_of(lever, own["healthy"]), outcome)
    # In coarse steps, so that a new prior seldom rewrites a card.
    shrink, straight = round(20 * shrink) / 20, 0 if is_yes_no(outcome) else round(4 * straight) / 4
    # The gap between two sides is a noisy reading of a slope, and the shrinking is that of the slope.
    effect = shrink * (straight * own.get("by_slope", own["effect"]) + (1 - straight) * own["effect"])
    pool = prior["pools"].get(pool_name(summary, key))
    if pool is None or pool["slope"] is None:
        return RuleVerdict(pair, chance, shrink, effect, pool["members"] if pool else 0, None, None)
    return RuleVerdict(pair, chance, shrink, effect, pool["members"], share_touched(pool), pool["slope"])
