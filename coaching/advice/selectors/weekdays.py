from datetime import date
from statistics import fmean

from coaching.advice.models import EVERY_DAY
from insights.catalogue.targets import Target
from insights.facts import is_insight, is_rule
from insights.models import Finding


def drafted_weekdays(finding: Finding, target: Target | None) -> tuple[int, ...]:
    """All of them, unless it is about some: then those on which the habit falls short, or matters."""
    if is_rule(rule := finding.typed_facts):
        return tuple(rule.get("particulars", {}).get("late_nights", {}).get("weekdays") or EVERY_DAY)
    if not target or not is_insight(facts := finding.typed_facts) or facts["kind"] != "weekday":
        return EVERY_DAY
    evidence = finding.evidence
    sides = (evidence["a"], evidence["b"])
    wanting = min(sides, key=lambda side: target.lever.healthy * fmean(side["values"]))
    start = date.fromisoformat(evidence["start"]).weekday()
    return tuple(sorted({(start + offset) % 7 for offset in wanting["days"]}))
