"""The paper's predictor: contextual rules, each with an outcome distribution and a linear model.

A night is predicted by the most significant rule that matches it. A static model stops learning there, and
an online one adds each night to the rules that it matched.
"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from devices.daytable import DayTable, Flags, Floats
from insights.methods.rules.contexts import BINS, RuleContext, contexts, good_night
from insights.methods.rules.strata import stratify
from insights.methods.rules.streams import delayed, or_zero

LEVEL = 0.05  # the paper's
# Its size was chosen by judgement.
RIDGE = 10.0  # the paper fits least squares, which a rule of a dozen nights cannot bear


@dataclass
class ContextRule:
    when: dict[str, tuple[int, int]]  # for each context's name, the first and last bin
    p: float
    gram: Floats  # the sums of products of 1, the inputs and the outcome, over its nights

    @property
    def distribution(self) -> tuple[float, float]:
        """The outcome's mean and deviation."""
        mean, square = self.gram[[0, -1], -1] / self.gram[0, 0]
        return float(mean), float(np.sqrt(max(square - mean**2, 0)))

    def predict(self, inputs: Floats) -> float:
        """By the linear model, kept inside the distribution."""
        penalties = np.diag([0.0] + [RIDGE] * (len(inputs) - 1))
        mean, deviation = self.distribution
        line = inputs @ np.linalg.solve(self.gram[:-1, :-1] + penalties, self.gram[:-1, -1])
        return float(np.clip(line, mean - 2 * deviation, mean + 2 * deviation))

    def matches(self, events: list[RuleContext]) -> Flags:
        inside = np.ones(len(events[0].levels), bool)
        for event in events:
            if span := self.when.get(event.name):
                inside &= (span[0] <= event.levels) & (event.levels <= span[1])
        return inside


def learn(events: list[RuleContext], rows: Floats) -> list[ContextRule]:
    """Rules from the rows whose outcome, in the last column, is known. The surest come first.

    Each bin of each event is tested against its lowest, inside the strata of each other event. Nights for
    which nothing differs stay merged, in a last rule that matches everything.
    """
    outcome = rows[:, -1]
    known = ~np.isnan(outcome)
    found: list[tuple[dict[str, tuple[int, int]], float]] = [({}, 1.0)]
    for event, context in permutations(events, 2):
        levels = np.unique(event.levels[known & (event.levels >= 0)]).tolist()
        for level in levels[1:]:
            for stratum in stratify(
                outcome, event.levels == level, event.levels == levels[0], context, LEVEL
            ):
                if (p := stratum.p) < LEVEL:
                    inside = {context.name: (stratum.first, stratum.last)}
                    found += [(inside | {event.name: (side, side)}, p) for side in (level, levels[0])]
    rules = [ContextRule(when, p, np.zeros((rows.shape[1],) * 2)) for when, p in found]
    for rule in rules:
        own = rows[known & rule.matches(events)]
        rule.gram += own.T @ own
    return sorted(rules, key=lambda rule: rule.p)


def predict_by_rules(table: DayTable, outcome: str, start: int, *, online: bool) -> Floats:
    """Learn from the days before `start`, and predict each night from there on."""
    past = DayTable(table.dates[:start], {outcome: table.columns[outcome][:start]})
    events = contexts(table, outcome, good_night(past, outcome))
    rows = np.column_stack([_inputs(table, outcome, start), table.columns[outcome]])
    learnt_from = rows.copy()
    learnt_from[start:, -1] = np.nan
    rules = learn(events, learnt_from)
    matching = np.array([rule.matches(events) for rule in rules])
    predictions = []
    for day in range(start, len(table)):
        matched = [rules[at] for at in np.flatnonzero(matching[:, day])]
        predictions.append(matched[0].predict(rows[day, :-1]))
        if online and not np.isnan(rows[day, -1]):
            for rule in matched:
                rule.gram += np.outer(rows[day], rows[day])
    return np.array(predictions)


def _inputs(table: DayTable, outcome: str, start: int) -> Floats:
    """A constant, the night before and the events' streams, scaled by the days before `start`."""
    names = dict.fromkeys(name for name, _ in BINS.values() if name in table.columns)
    inputs = [np.ones(len(table))]
    for stream in [delayed(table.columns[outcome], 1, 1), *(table.columns[name] for name in names)]:
        seen = stream[:start][~np.isnan(stream[:start])]
        if len(seen) and seen.std():
            inputs.append(or_zero((stream - seen.mean()) / seen.std()).clip(-3, 3))
    return np.column_stack(inputs)
