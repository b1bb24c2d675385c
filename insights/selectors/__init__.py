from dataclasses import replace
from typing import Any

from django.db.models import Max, Q, QuerySet

from accounts.models import User
from accounts.reads import read, read_standing
from accounts.selectors import of_coach, within_consent
from devices.models.measures import Measure
from devices.own_measures import OWN_PREFIX
from devices.selectors import units_of
from devices.units import Units
from insights.catalogue.choices import Choice, Choices
from insights.catalogue.worth import card_worth
from insights.facts import is_rule
from insights.models import Acceptance, Finding, Validation
from insights.telling import insights, rules
from insights.telling.finding_text import FindingText
from insights.telling.spelling import respelled


def current_validations() -> QuerySet[Validation]:
    return Validation.objects.filter(
        pk__in=Validation.objects.values("key").annotate(last=Max("pk")).values("last")
    )


def switched_off() -> QuerySet[Validation, Any]:
    """The keys of the catalogue's entries, and parts of entries, that a lead has switched off."""
    closed = Measure.objects.filter(Q(accepted_at=None) | Q(retired_at__isnull=False)).order_by()
    return current_validations().filter(enabled=False).values("key").union(closed.values("name"))


@read
def switched_off_keys() -> QuerySet[Validation, str]:
    return switched_off().values_list("key", flat=True)


def current_choices() -> Choices:
    return {v.key: Choice(v.enabled, v.wording, v.action, v.tolerance) for v in _validations()}


@read_standing
def _validations() -> QuerySet[Validation]:
    return current_validations()


def acceptance() -> Acceptance | None:
    return _acceptance.first()


@read_standing
def _acceptance() -> QuerySet[Acceptance]:
    return Acceptance.objects.select_related("by").order_by("-pk")[:1]


def findings_for(coach: User) -> QuerySet[Finding]:
    """Standing findings that the catalogue allows, made only from data that is shared with this coach."""
    return findings_among(coach, accepted_entries())


def open_finding(coach: User, pk: int) -> Finding | None:
    """One of `findings_for`, without its facts and evidence."""
    return None if (entries := accepted_entries()) is None else _open_finding.first(coach, pk, entries)


@read
def _open_finding(coach: User, pk: int, entries: tuple[str, ...]) -> QuerySet[Finding]:
    return findings_among(coach, entries).filter(pk=pk).defer("facts", "evidence")


def accepted_entries() -> tuple[str, ...] | None:
    return tuple(accepted.entries) if (accepted := acceptance()) else None


def findings_among(coach: User, entries: tuple[str, ...] | None) -> QuerySet[Finding]:
    """`findings_for`, given the `accepted_entries`, so that a read can build on it."""
    return (
        within_consent(of_coach(coach, Finding.objects.filter(standing=True)))
        .filter(Q(pk__in=[]) if entries is None else Q(entry__in=entries) | Q(entry__startswith=OWN_PREFIX))
        .exclude(entry__in=switched_off())
        .exclude(family__in=switched_off())
        .select_related("member")
    )


def finding_text(finding: Finding, choices: Choices, units: Units | None = None) -> FindingText:
    """A standing finding in words and a picture, by default in its member's units."""
    facts, units = finding.typed_facts, units or units_of(finding.member)
    if is_rule(facts):
        text = respelled(rules.tell(facts, finding.evidence, units, choices), units)
        return text if card_worth(facts, finding.evidence) else replace(text, action="")
    return respelled(insights.tell(facts, finding.evidence, units, choices), units)
