"""Where each of a coach's findings stands: in the queue, or why not. It reads no evidence, so it is quick."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextChoices, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Member, User
from accounts.reads import read
from accounts.selectors import of_coach, within_consent
from coaching.advice.models import Restriction
from coaching.advice.selectors.restrictions import covered_by
from coaching.goals.selectors import goal_metrics_of
from coaching.review.models import Review, Usefulness
from devices.models.sleep_schedules import OPEN, SleepSchedule
from insights.catalogue.families import FAMILIES
from insights.catalogue.gists import Gist, gist_of
from insights.catalogue.topics import SET_BY_A_SCHEDULE
from insights.methods.psvi.ranking import varied_order
from insights.methods.weight import WEIGHT
from insights.models import Finding
from insights.selectors import accepted_entries, findings_among

PER_WEEK = 3  # cards for one member, counting those that were dealt with in the last seven days
WEEK = timedelta(days=7)
# After this, a change in the latest weeks is not the one that was approved, and the rejection of a finding
# that has faded no longer holds for its topic.
OLD_NEWS = timedelta(weeks=12)


class QueueState(TextChoices):
    QUEUED = "queued", "In your queue"
    LATER = "later", "Waits for a later week"
    SNOOZED = "snoozed", "Snoozed"
    APPROVED = "approved", "Approved"
    REJECTED = "rejected", "Rejected"
    REPEATS = "repeats", "Same topic as another"
    RULED_OUT = "ruled_out", "Never advised"
    NOTED = "noted", "Asks for nothing"


@dataclass(slots=True)
class TriagedFinding:
    pk: int
    member_id: int
    type: str
    family: str
    topic: str  # as mining groups it, which keeps a member's top few unlike each other
    priority: float
    worth: float  # its priority, weighed by how useful the practice has found its family
    gist: Gist
    for_goal: bool = False  # its habit or its outcome is what one of the member's goals measures
    state: QueueState = QueueState.REPEATS
    place: int = 0  # among the member's cards, if it is one


class Decided(NamedTuple):
    finding: int
    decision: str
    this_week: bool
    old: bool
    asleep: bool


def triage(coach: User, member_ids: Collection[int]) -> dict[int, list[TriagedFinding]]:
    """For each of these members, every standing finding that the coach may see, by id."""
    now, useful, ids = timezone.now(), _usefulness.first() or {}, list(member_ids)
    entries: dict[int, list[TriagedFinding]] = {pk: [] for pk in member_ids}
    decided: dict[int, dict[Gist, list[Decided]]] = defaultdict(lambda: defaultdict(list))
    restricted = defaultdict(list)

    findings = [] if (accepted := accepted_entries()) is None else _findings(coach, ids, accepted)
    goals = goal_metrics_of(member_ids)
    gist = cache(gist_of)
    for pk, owner, type, family, topic, priority, about, outcome in sorted(findings):
        worth, for_goal = priority * useful.get(family, 1), not goals[owner].isdisjoint((about, outcome))
        if for_goal and about == WEIGHT:  # its step asks whether they meant it. A fast loss is on the list
            priority = 0
        entries[owner].append(
            TriagedFinding(pk, owner, type, family, topic, priority, worth, gist(family, about), for_goal)
        )
    for owner, topic, good_news, *review in _reviews(ids, now, now - WEEK, now - OLD_NEWS):
        decided[owner][Gist(topic, good_news)].append(Decided(*review))
    for owner, topic in _restrictions(ids):
        restricted[owner].append(topic)
    for owner in _on_a_schedule(ids):
        restricted[owner] += SET_BY_A_SCHEDULE

    for owner, theirs in entries.items():
        _sort_out(theirs, decided[owner], covered_by(restricted[owner]), useful)
    return entries


@read
def _findings(coach: User, members: list[int], accepted: tuple[str, ...]) -> QuerySet[Finding, Any]:
    subject = Coalesce(KT("facts__habit"), KT("facts__measurement"), output_field=TextField())
    fields = ("pk", "member", "type", "family", "topic", "priority", subject, KT("facts__outcome"))
    return findings_among(coach, accepted).filter(member__in=members).values_list(*fields)


@read
def _usefulness() -> QuerySet[Usefulness, Any]:
    return Usefulness.objects.order_by("-pk").values_list("by_family", flat=True)[:1]


@read
def _reviews(
    members: list[int], now: datetime, week_ago: datetime, long_ago: datetime
) -> QuerySet[Review, Any]:
    lapsed = Q(decision=Review.Decision.REJECTED, at__lt=long_ago, finding__standing=False)
    return (
        reviews_in_effect(week_ago)
        .filter(~lapsed, member__in=members)
        .annotate(this_week=Q(at__gt=week_ago), old=Q(at__lt=long_ago), asleep=Q(until__gt=now))
        .values_list("member", "topic", "good_news", *Decided._fields)
    )


@read
def _restrictions(members: list[int]) -> QuerySet[Restriction, tuple[int, str]]:
    return Restriction.objects.filter(member__in=members).values_list("member", "topic")


@read
def _on_a_schedule(members: list[int]) -> QuerySet[SleepSchedule, int]:
    return SleepSchedule.objects.filter(member__in=members, state__in=OPEN).values_list("member", flat=True)


def reviews_in_effect(week_ago: datetime | None = None) -> QuerySet[Review]:
    """An approval stops holding its topic a week after its advice was withdrawn."""
    return Review.objects.exclude(recommendation__withdrawn_at__lte=week_ago or timezone.now() - WEEK)


def rejections(coach: User) -> QuerySet[Review]:
    return within_consent(of_coach(coach, Review.objects.filter(decision=Review.Decision.REJECTED)))


def triage_one(coach: User, member: Member) -> list[TriagedFinding]:
    return triage(coach, [member.pk])[member.pk]


def _sort_out(
    entries: list[TriagedFinding],
    decided: dict[Gist, list[Decided]],
    closed: frozenset[str],
    useful: dict[str, float],
) -> None:
    """Give one member's entries their states: one card for each gist, and a few cards a week."""
    speakers: dict[Gist, TriagedFinding] = {}
    # A rule speaks for its topic before an insight, since it says what the habit goes with.
    rule = Finding.Type.RULE.value
    for entry in sorted(entries, key=lambda entry: (entry.type != rule, not entry.for_goal, -entry.worth)):
        if held := _held_back(entry, decided[entry.gist], closed):
            entry.state = held
        else:
            speakers.setdefault(entry.gist, entry)
    cards = list(speakers.values())
    ordered = [cards[index] for index in varied_order(cards, useful)]
    # A snooze that is over comes first.
    ordered.sort(key=lambda entry: (not decided[entry.gist], not entry.for_goal))
    room = PER_WEEK - sum(review.this_week for reviews in decided.values() for review in reviews)
    for place, entry in enumerate(ordered):
        entry.state = QueueState.QUEUED if place < room else QueueState.LATER
        entry.place = place


def _held_back(entry: TriagedFinding, reviews: list[Decided], closed: frozenset[str]) -> QueueState | None:
    """`reviews` are those of findings with the same gist, its own among them."""
    settled = reviews and [review for review in reviews if review.decision != Review.Decision.SNOOZED]
    for review in settled:
        if review.finding == entry.pk:
            return QueueState(review.decision)
    if not entry.priority:
        return QueueState.NOTED
    if entry.gist.topic in closed or entry.topic in closed:
        return QueueState.RULED_OUT
    if not reviews:
        return None
    lately = entry.family in FAMILIES and FAMILIES[entry.family].kind == "period"
    if any(not (lately and r.old and r.decision == Review.Decision.APPROVED) for r in settled):
        return QueueState.REPEATS
    return QueueState.SNOOZED if any(review.asleep for review in reviews) else None
