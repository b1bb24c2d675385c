"""Bring a member's stored findings into line with what mining has just drafted."""

import hashlib
from collections.abc import Sequence
from dataclasses import fields
from datetime import date

import orjson

from accounts.models import Member
from devices.metrics import kinds_of
from insights.catalogue.entries import entry_of
from insights.catalogue.worth import card_worth
from insights.drafts import Draft
from insights.models import Finding

DRAFTED = [field.name for field in fields(Draft)]
REWRITTEN = [
    *(name for name in DRAFTED if name != "key"),
    "entry",
    "kinds",
    "standing",
    "version",
    "data_until",
]


def standing_keys(member: Member, type: str) -> set[str]:
    return set(member.findings.filter(type=type, standing=True).values_list("key", flat=True))


def standing_drafts(member: Member, type: str) -> dict[str, tuple[Draft, date]]:
    """By key, each with the date of its last day."""
    rows = member.findings.filter(type=type, standing=True).values_list("data_until", *DRAFTED)
    drafts = ((Draft(*drafted), until) for until, *drafted in rows)
    return {draft.key: (draft, until) for draft, until in drafts}


def as_finding(member: Member, type: str, draft: Draft, data_until: date) -> Finding:
    priority = min(round(draft.priority * card_worth(draft.facts, draft.evidence), 4), 1)
    drafted = vars(draft) | {"priority": priority, "data_until": data_until}
    text = orjson.dumps(drafted, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    return Finding(
        member_id=member.pk,
        type=type,
        entry=entry_of(draft),
        kinds=kinds_of(draft.metrics),
        version=hashlib.blake2b(text, digest_size=8).hexdigest(),
        **drafted,
    )


def replace_findings(member: Member, types: Sequence[str], findings: Sequence[Finding]) -> None:
    """These are now all of the member's standing findings of those types."""
    standing = member.findings.filter(type__in=types, standing=True)
    stored = {
        (type, key): (pk, version)
        for type, key, pk, version in standing.values_list("type", "key", "pk", "version")
    }
    changed = [
        found for found in findings if stored.pop((found.type, found.key), (0, ""))[1] != found.version
    ]
    Finding.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["member", "type", "key"], update_fields=REWRITTEN
    )
    if stored:
        # The days behind it may be ones that the member has just taken back.
        standing.filter(pk__in=[pk for pk, _ in stored.values()]).update(
            standing=False, facts={}, evidence={}
        )
