"""Times the plan. It runs inside a throwaway practice."""

import time
from statistics import median

from django.utils import timezone

from accounts.models import Member, User
from cairn.demo.simulation import made_up_days
from coaching.advice.models import Recommendation
from coaching.plan.selectors.tonight import tonight
from devices.events import Daily
from devices.records import to_record
from devices.services.imports import begin_import, store
from insights.catalogue.targets import rule_target
from insights.services.mining import mine_member


def measure() -> tuple[float, int, int]:
    """Milliseconds, recommendations and steps."""
    coach = User.objects.create(email="coach@example.org")
    member = Member.objects.create(handle="member")
    (days,) = made_up_days(1, 730, timezone.localdate(), seed=7)
    records = [to_record("spreadsheet", Daily(day, values)) for day, values in days.items()]
    store(begin_import(member=member, name="days"), records)
    mine_member(member)
    # Stored directly, since a coach would be stopped long before approving this many.
    for finding in member.findings.filter(type="rule"):
        if not (target := rule_target(finding.facts)):
            continue
        Recommendation.objects.create(
            member=member,
            coach=coach,
            kinds=finding.kinds,
            lever=target.lever.key,
            habit=target.lever.habit,
            direction=target.lever.healthy,
            target=target.value,
            outcome=target.outcome,
            basis={"facts": finding.facts, "evidence": finding.evidence},
        )
    noon, times = timezone.now().replace(hour=12), []
    for _ in range(50):
        start = time.perf_counter()
        plan = tonight(member, noon)
        times.append(1000 * (time.perf_counter() - start))
    return median(times), member.recommendations.count(), len(plan.steps)
