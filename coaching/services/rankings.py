"""Store where each member stands on their coach's lists. A list catches up, and so does a sweep."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from math import inf

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils import timezone

from accounts.models import Member, User
from accounts.selectors import coached
from coaching.attention import Standing, standings
from coaching.models.rankings import Ranking, Triaged
from coaching.selectors.queue import queued_at
from coaching.selectors.rankings import UNCHANGED, basis, owed_ranking
from coaching.selectors.sent import faded
from coaching.selectors.triage import Entry, State, next_changes
from coaching.services.turns import for_a_turn
from coaching.services.usefulness import refit_usefulness
from devices import bulk

logger = logging.getLogger(__name__)

BATCH = 250  # members; a list waits for this many, so an ordinary caseload is never out of order
FEW = 20  # what it waits for when more than a batch is owed
TRIAGED = ("finding_id", "ranking_id", "type", "state", "place", "worth")


def catch_up(members: QuerySet[Member]) -> bool:
    """Before a list of these members, who must all be coached. False if any are left to the sweep."""
    owed = _owed(members, BATCH + 1)
    whole = len(owed) <= BATCH
    return _rank(owed if whole else owed[:FEW]) and whole


def rank_everyone(seconds: float = inf) -> None:
    owed = _owed(coached())
    for start in for_a_turn(range(0, len(owed), BATCH), seconds):
        try:
            _rank(owed[start : start + BATCH])
        except Exception:  # the other batches need not wait for it
            logger.exception("Ranking failed for the batch that begins with member %s.", owed[start])


def _owed(members: QuerySet[Member], most: int | None = None) -> list[int]:
    """First those to whom something has happened, then those whom time or the practice has overtaken."""

    def look() -> list[int]:
        owed = owed_ranking(members).order_by(Case(When(UNCHANGED, then=1), default=0), "coach_id", "pk")
        return list(owed.values_list("pk", flat=True)[:most])

    owed = look()  # an opinion always leaves a member owed
    return look() if owed and refit_usefulness(only_if_quick=bool(most)) else owed


def _rank(member_ids: Sequence[int]) -> bool:
    """Whether all of them were stored."""
    if not member_ids:
        return True
    # Versions are read before the rows that they stand for, so a change in between leaves the member owed.
    made_from, now = basis(), timezone.now()
    members = coached().filter(pk__in=member_ids).select_related("coach").order_by("coach_id")
    found: list[Standing] = []
    faded_at: dict[int, datetime] = {}
    for coach, theirs in groupby(members, lambda member: member.coach):
        assert isinstance(coach, User)
        found += standings(coach, theirs)
        advice = faded(coach).filter(member__in=member_ids).order_by("released_at")
        faded_at.update(advice.values_list("member", "released_at"))
    entries = [entry for standing in found for entry in standing.findings]
    waited = queued_at([entry.pk for entry in entries if entry.state == State.QUEUED])
    changes = next_changes(member_ids, now)
    rankings = [
        Ranking(
            member_id=(pk := standing.member.pk),
            coach_id=standing.member.coach_id,
            kinds=standing.member.consent.kinds,
            revision=standing.member.revision,
            changes=standing.member.changes,
            basis=made_from,
            since=now,
            until=min([_midnight(standing.member, now), *changes[pk]]),
            urgency=standing.urgency,
            pressing=standing.pressing,
            queued=sum(entry.state == State.QUEUED for entry in standing.findings),
            later=sum(entry.state == State.LATER for entry in standing.findings),
            queued_at=waited.get(pk),
            faded_at=faded_at.get(pk),
        )
        for standing in found
    ]
    return _store(rankings, entries)


def _midnight(member: Member, now: datetime) -> datetime:
    tomorrow = now.astimezone(member.zone).date() + timedelta(1)
    return datetime.combine(tomorrow, datetime.min.time(), member.zone).astimezone(UTC)


@transaction.atomic
def _store(rankings: list[Ranking], entries: list[Entry]) -> bool:
    """A member is left owed if someone else holds them, or if their consent may have changed meanwhile."""
    revisions = {ranking.pk: ranking.revision for ranking in rankings}
    free = Member.objects.filter(pk__in=revisions).order_by().select_for_update(no_key=True, skip_locked=True)
    held = {pk for pk, revision in free.values_list("pk", "revision") if revision == revisions[pk]}
    Ranking.objects.bulk_create(
        [ranking for ranking in rankings if ranking.pk in held],
        update_conflicts=True,
        unique_fields=["member"],
        update_fields=[field.name for field in Ranking._meta.fields if not field.primary_key],
    )
    wanted = {_row(entry) for entry in entries if entry.member_id in held}
    stored = set(Triaged.objects.filter(ranking__in=held).values_list(*TRIAGED))
    Triaged.objects.filter(pk__in=[pk for pk, *_ in stored - wanted]).delete()
    bulk.insert(Triaged, TRIAGED, sorted(wanted - stored))
    return len(held) == len(rankings)


def _row(entry: Entry) -> tuple[int, int, str, str, int, float]:
    place, worth = (entry.place, entry.worth) if entry.state == State.QUEUED else (0, 0)
    return entry.pk, entry.member_id, entry.type, entry.state.value, place, worth
