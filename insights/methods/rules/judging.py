"""Which of a member's hypotheses reach the coach."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from insights.catalogue.hypotheses import Hypothesis
from insights.catalogue.levers import lever_of
from insights.methods.rules.pooling import SHARES, PriorData, probabilities
from insights.methods.rules.summary import MemberStatistics, pool_name

# These values were chosen on the simulator, to keep false rules under one in ten. 1.28 is a one-sided test
# at 10%.
# A member's first rules enter at the practice's bar. Looking every night would then pile up rules that only
# just passed, so a further one must reach a higher bar. It stays until it falls well below either.
FURTHER, STAY = 0.87, 0.5
# The member's own evidence, in standard errors, whatever the practice says.
OWN_TO_ENTER, OWN_TO_STAY = 1.28, 0.8


@dataclass(frozen=True)
class RuleVerdict:
    hypothesis: Hypothesis
    probability: float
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
    chances = dict(zip(summary, probabilities(summary, prior).tolist(), strict=True))

    def passing(keys: Iterable[str], bar: float, own: float) -> list[RuleVerdict]:
        likely = [key for key in keys if chances[key] >= bar and max(summary[key]["z"][:2]) >= own]
        verdicts = [_verdict(summary, key, chances[key], prior) for key in likely]
        # The effect in real units is what the member is told, so it must point the safe way too.
        return _surest_first(v for v in verdicts if summary[v.key]["slope"] * v.hypothesis.direction > 0)

    kept = passing(summary.keys() & standing, STAY, OWN_TO_STAY)
    entering = passing(summary, FURTHER if kept else min(FURTHER, prior["bar"]), OWN_TO_ENTER)
    rules: dict[tuple[str, str], RuleVerdict] = {}
    for verdict in kept + entering:
        rules.setdefault((verdict.hypothesis.lever.habit, verdict.hypothesis.outcome), verdict)
    return _surest_first(rules.values())


def _surest_first(verdicts: Iterable[RuleVerdict]) -> list[RuleVerdict]:
    return sorted(verdicts, key=lambda verdict: (-verdict.probability, verdict.key))


def _verdict(summary: MemberStatistics, key: str, chance: float, prior: PriorData) -> RuleVerdict:
    lever, _, outcome = key.rpartition(":")
    pair = Hypothesis(lever_of(lever, summary[key]["healthy"]), outcome)
    pool = prior["pools"].get(pool_name(summary, key))
    if pool is None or pool["slope"] is None:
        return RuleVerdict(pair, chance, pool["members"] if pool else 0, None, None)
    return RuleVerdict(pair, chance, pool["members"], float(SHARES @ pool["belief"]), pool["slope"])
