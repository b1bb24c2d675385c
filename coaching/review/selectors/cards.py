"""A finding as a coach reviews it: its words, its picture and a draft of the advice."""

import hashlib
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from django.db.models import QuerySet

from accounts.reads import read
from devices.selectors import units_of
from devices.selectors.charts import Chart
from insights.catalogue.choices import Choices
from insights.catalogue.gists import Gist, gist_of
from insights.catalogue.targets import Target, insight_target, rule_target
from insights.facts import is_rule
from insights.models import Finding
from insights.selectors import current_choices, finding_text
from insights.telling.finding_text import FindingText
from insights.telling.pictures import chart_of
from insights.telling.targets import as_stated, contradiction


@dataclass(frozen=True)
class Card:
    finding: Finding
    gist: Gist
    text: FindingText
    chart: Chart
    target: Target | None

    @property
    def version(self) -> str:
        """Changes with the words and figures that a coach reads, and not with a far decimal behind them."""
        text, finding = self.text, self.finding
        sureness = f"{finding.confidence:.2f}" if finding.type == "insight" else ""
        aim = self.target and (self.target.lever.key, round(self.target.value, 1))
        read = (text.title, text.sentence, text.action, text.why_sure, text.other_outcomes, sureness, aim)
        return hashlib.blake2b(repr(read).encode(), digest_size=8).hexdigest()

    def is_as_read(self, version: str) -> bool:
        """The stored finding's own version is proof too, since then nothing at all has changed."""
        return version in (self.version, self.finding.version)


def cards(pks: Sequence[int]) -> list[Card]:
    """In the order given, and without any finding that has faded meanwhile."""
    choices = current_choices()
    whole = {finding.pk: finding for finding in _standing(list(pks))}
    ruled = set(_rules_of([finding.member_id for finding in whole.values()]))
    return [_card(whole[pk], choices, ruled) for pk in pks if pk in whole]


@read
def _standing(pks: list[int]) -> QuerySet[Finding]:
    return Finding.objects.filter(standing=True, pk__in=pks).select_related("member")


@read
def _rules_of(members: list[int]) -> QuerySet[Finding, tuple[int, str]]:
    rules = Finding.objects.filter(standing=True, type=Finding.Type.RULE, member__in=members)
    return rules.values_list("member", "family")


def _card(finding: Finding, choices: Choices, ruled: set[tuple[int, str]]) -> Card:
    """`ruled` are the standing rules, as (member, "lever:outcome")."""
    facts, units, told = finding.typed_facts, units_of(finding.member), copy(finding)
    if is_rule(facts):
        subject, target = facts["habit"], rule_target(facts)
        others = [
            other | {"has_rule": (finding.member_id, f"{facts['lever']}:{other['outcome']}") in ruled}
            for other in finding.evidence["other_outcomes"]
        ]
        told.evidence = finding.evidence | {"other_outcomes": others}
        if target:
            told.facts = facts | {"target": target.value}
    else:
        subject, target = facts["measurement"], insight_target(facts, finding.evidence)
    text = finding_text(told, choices)
    if target and contradiction(text.action, target.lever, target.value, units):
        target = as_stated(text.action, target, units)
    gist = gist_of(finding.family, subject)
    return Card(finding, gist, text, chart_of(text.picture, units), target)
