"""Across the practice, which advice is followed and which works. Counts only."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from coaching.trials.models import Experiment, Followed
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.methods.trials.effect import Verdict

FEWEST_MEMBERS = 5
OTHERS = "All other advice"
_JUDGED = (Verdict.HELPED, Verdict.WORSE, Verdict.MIXED, Verdict.NO_SIGN)


@dataclass
class VerdictTally:
    members: set[int] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, member: int, verdict: str, changed: bool | None) -> None:
        self.members.add(member)
        self.counts.update(
            finished=1,
            known=int(changed is not None),
            followed=int(bool(changed)),
            judged=int(verdict in _JUDGED),
            helped=int(verdict == Verdict.HELPED),
        )


def follow_up_counts() -> dict[str, dict[str, int]]:
    parts = Followed.objects.filter(follow_up__member__consent__pooling=True).exclude(follow_up__verdict="")
    rows = parts.values_list("recommendation__lever", "follow_up__member", "follow_up__verdict", "adherence")
    return _by_lever([(lever, member, verdict, kept["changed"]) for lever, member, verdict, kept in rows])


def experiment_counts() -> dict[str, dict[str, int]]:
    finished = Experiment.objects.filter(member__consent__pooling=True).exclude(verdict="")
    rows = finished.values_list("lever_key", "member", "verdict", "result__changed")
    return _by_lever(list(rows))


def _by_lever(rows: list[tuple[str, int, str, bool | None]]) -> dict[str, dict[str, int]]:
    """A lever with few members is pooled with the rest, as is anyone's own tag. No total gives them away."""
    members = Counter(lever for lever, _ in {row[:2] for row in rows})
    tallies: dict[str, VerdictTally] = defaultdict(VerdictTally)
    for lever, member, verdict, changed in rows:
        named = lever in LEVERS_BY_KEY and members[lever] >= FEWEST_MEMBERS
        tallies[LEVERS_BY_KEY[lever].title if named else OTHERS].add(member, verdict, changed)
    ordered = sorted(tallies.items(), key=lambda item: (item[0] == OTHERS, -item[1].counts["finished"]))
    return {title: dict(tally.counts) for title, tally in ordered if len(tally.members) >= FEWEST_MEMBERS}
