"""What a practice lets Cairn say."""

from collections.abc import Mapping
from dataclasses import asdict

from django.db import transaction

from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import mark_changed
from insights.catalogue.choices import SHIPPED, Choice
from insights.catalogue.entries import ENTRIES
from insights.catalogue.tags import objection
from insights.models import Acceptance, TagLever, Validation
from insights.selectors import current_choices


def accept_catalogue(*, lead: User) -> None:
    Acceptance.objects.create(by=lead, entries=list(ENTRIES))


@transaction.atomic
def validate(*, lead: User, entry: str, choices: Mapping[str, Choice]) -> None:
    """Record a lead's decision on an entry, and on those of its parts that they changed."""
    current = current_choices()
    changed = {key for key, choice in choices.items() if choice != current.get(key, SHIPPED)}
    for key in changed | {entry}:
        Validation.objects.create(key=key, by=lead, **asdict(choices[key]))
    if changed:
        mark_changed(Member.objects.filter(revision__gt=0))


@transaction.atomic
def set_tag_lever(*, member: Member, coach: User, tag: str, healthy: int) -> None:
    """Let rules be mined for a member's own tag. A `healthy` of 0 stops that."""
    if not healthy:
        member.tag_levers.filter(tag=tag).delete()
    elif reason := objection(tag, healthy):
        raise Refused(reason)
    else:
        TagLever.objects.update_or_create(member=member, tag=tag, defaults={"healthy": healthy, "by": coach})
    mark_changed(Member.objects.filter(pk=member.pk))
