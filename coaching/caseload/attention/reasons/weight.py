"""Weight that falls too fast or when nobody meant it to, or that rises against a goal."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from django.urls import reverse

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.goals.models import Goal
from coaching.goals.safety import FASTEST_LOSS
from coaching.weight.selectors import is_too_fast, moves
from devices.selectors import units_of
from insights.methods.weight import WEIGHT, Rate

STILL_NEWS = timedelta(days=28)
UNINTENDED = 0.05  # of their weight, within a year
GAINING = 0.25  # kg a week, chosen by judgement


def reasons(caseload: Caseload) -> Iterator[Reason]:
    changes = {
        pk: change
        for pk, summary in caseload.summaries.items()
        if (change := summary.changes.get(WEIGHT))
        and caseload.today(pk) - date.fromisoformat(change["last"]) <= STILL_NEWS
    }
    targets: defaultdict[int, list[float]] = defaultdict(list)
    for goal in Goal.objects.filter(member__in=changes, metric=WEIGHT, at_least=False):
        targets[goal.member_id].append(goal.target or 0)
    for pk, change in changes.items():
        units, path = units_of(caseload.members[pk]), reverse("member_trends", args=[pk])
        peak, level = change["peak"], change["level"]
        rate = Rate(**change["rate"]) if change["rate"] else None
        if rate and is_too_fast(rate):
            pace, most = (units.difference(WEIGHT, each) for each in (rate.weekly, FASTEST_LOSS))
            text = f"Is losing about {pace} a week, where up to {most} is advised. Ask how they are eating."
            yield Reason(pk, Weight.UNUSUAL, text, (f"fast_loss:{change['last'][:7]}",), path)
        over_target = targets[pk] and level > max(targets[pk])
        if over_target and rate and moves(rate) and rate.weekly >= GAINING:
            text = f"Is gaining about {units.difference(WEIGHT, rate.weekly)} a week, against their goal."
            yield Reason(pk, Weight.UNUSUAL, text, (f"weight_gain:{change['last'][:7]}",), path)
        # A goal explains a loss down to its target, and no further.
        meant = min([peak, *targets[pk]])
        if steps := int((1 - level / meant) / UNINTENDED) if level < meant else 0:
            lost, since = units.difference(WEIGHT, peak - level), date.fromisoformat(change["peak_on"])
            why = "which is well past their goal" if meant < peak else "with no target weight set"
            text = (
                f"Has lost {lost} ({1 - level / peak:.0%}) since {since:%B %Y}, {why}. "
                "Ask whether they meant to. If not, suggest that they see a doctor."
            )
            marks = tuple(f"weight_loss:{since.year}:{step}" for step in range(steps))
            yield Reason(pk, Weight.DOCTOR, text, marks, path)
