"""Send a recommendation, from a finding or of the coach's own, and take one back."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import TextChoices
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import coach_of
from accounts.services.members import lock_member
from accounts.services.spellings import keep_spelling
from coaching.advice.models import Recommendation
from coaching.advice.selectors.restrictions import closed_topics, why_closed
from coaching.advice.selectors.sent import clashing, in_force, on_the_same_habit
from coaching.advice.selectors.state import still_open
from coaching.advice.selectors.wording import doubts_about
from coaching.notices.quiet_hours import next_good_hour
from coaching.notices.services.notify import notify
from devices.metrics import is_tag
from devices.selectors import recent_table, units_of
from insights.catalogue.guidelines import Guideline
from insights.catalogue.levers import lever_of
from insights.catalogue.phrases import lever_amount
from insights.catalogue.targets import Target
from insights.catalogue.topics import TOPICS, topic_of
from insights.methods.time_in_bed import lies_awake
from insights.telling.targets import retargeted

UNDO_WINDOW = timedelta(seconds=10)


class When(TextChoices):
    AT_ONCE = "at_once"
    SOON = "soon"  # after the undo window
    GOOD_HOUR = "good_hour"


class WordsInDoubt(Refused):
    """The coach may overrule it: only they can tell "go for a run" from "do not run yet"."""


class TargetInTheWay(Refused):
    """The member has, or may have, another target for the habit."""


@dataclass(frozen=True)
class Sending:
    """What a coach chooses besides the words."""

    when: str = When.AT_ONCE
    target: float | None = None  # in the habit's stored unit; None keeps the draft's
    measured: bool = True  # whether the recommendation has a target at all
    words_checked: bool = False  # they stand by words that Cairn has doubts about
    topic: str | None = None  # None keeps the draft's, as for the days
    weekdays: tuple[int, ...] | None = None


AS_DRAFTED = Sending()


@transaction.atomic
def write_own(
    *,
    member: Member,
    coach: User,
    title: str,
    text: str,
    action: str,
    topic: str = "",
    guideline: Guideline | None = None,
    target: Target | None = None,
    sending: Sending = AS_DRAFTED,
) -> Recommendation:
    """Advice that rests on no finding. From a guideline, its title says that it is general."""
    lock_and_require_coach(member, coach)
    if guideline:
        title, topic, target = f"General advice: {title}", guideline.topic, target or guideline.target
    if in_force(coach).filter(member=member, title=title, text=text, action=action).exists():
        raise Refused(f"{member.name} has this recommendation already.")
    if target and is_tag(tag := target.lever.key) and target.lever.title != lever_of(tag, 1).title:
        keep_spelling(member=member, tag=tag, spelling=target.lever.title, replace=False)  # of a tick
    their_own_tag = target and member.tag_levers.filter(tag=target.lever.key).exists()
    recommendation = Recommendation(
        member=member,
        coach=coach,
        guideline=guideline.key if guideline else "",
        topic=topic,
        title=title,
        text=text,
        action=action,
        kinds=Kind.HABITS if their_own_tag else 0,
    )
    return send(recommendation, target, sending)


def send(recommendation: Recommendation, draft: Target | None, sending: Sending) -> Recommendation:
    """Every recommendation is saved here, by a caller who holds the member."""
    closed, drafted_topic = closed_topics(recommendation.member), recommendation.topic
    apply_choices(recommendation, draft, sending)
    # A finding stays on its own topic, whatever the advice is filed under.
    topics = {recommendation.topic, drafted_topic if recommendation.facts else ""}
    if recommendation.habit:
        topics.add(topic_of(recommendation.habit).key)
    if ruled_out := topics & closed:
        topic = topic_of(min(ruled_out))
        label = units_of(recommendation.member).spelled(topic.label)
        raise Refused(f"“{label}” is {why_closed(topic.key, recommendation.member)}.")
    if recommendation.adds_time_in_bed:
        _refuse_if_more_time_in_bed_is_wrong(recommendation.member)
    replaced = _make_way_for(recommendation) if recommendation.target is not None else []
    if not sending.words_checked and (doubts := doubts_about(recommendation, closed)):
        raise WordsInDoubt(f"{' '.join(doubts)} Change what is wrong, or confirm that you mean it.")
    recommendation.released_at = release_time(recommendation.member, sending.when)
    recommendation.save()
    Recommendation.objects.filter(pk__in=replaced, replaced_by=None).update(replaced_by=recommendation)
    announce(recommendation)
    return recommendation


def apply_choices(recommendation: Recommendation, draft: Target | None, sending: Sending) -> None:
    """The topic, days and target are as the coach states them, whatever the words say. Nothing is saved."""
    if sending.topic is not None:
        recommendation.topic = sending.topic
    if sending.weekdays is not None:
        recommendation.weekdays = sorted(set(sending.weekdays))
    if draft and sending.measured:
        _set_target(recommendation, draft, draft.value if sending.target is None else sending.target)
        if not recommendation.topic and (habit := topic_of(draft.lever.habit).key) in TOPICS:
            recommendation.topic = habit


def withdraw(*, recommendation: Recommendation, coach: User) -> None:
    """It leaves the member's pages and plan, and no notice of it goes out any more."""
    _mark(recommendation, coach, "withdrawn_at")


def keep(*, recommendation: Recommendation, coach: User) -> None:
    """Stand by advice whose evidence has faded."""
    _mark(recommendation, coach, "kept_at")


def lock_and_require_coach(member: Member, coach: User) -> None:
    """Until the transaction ends, no change of consent can come between."""
    require_coach(lock_member(member.pk), coach)


def require_coach(locked: Member, coach: User) -> None:
    if coach_of(locked) != coach:
        raise Refused("This member no longer shares their data with you.")


@transaction.atomic
def _mark(recommendation: Recommendation, coach: User, moment: str) -> None:
    lock_and_require_coach(recommendation.member, coach)
    unmarked: dict[str, Any] = {moment: None}
    Recommendation.objects.filter(pk=recommendation.pk, **unmarked).update(**{moment: timezone.now()})
    recommendation.refresh_from_db()


def _make_way_for(advice: Recommendation) -> list[int]:
    """A habit has one target a day. Open advice stands in the way, and closed advice must not come back."""
    others, name = on_the_same_habit(advice), advice.member.name
    if not others.exists():
        return []
    # Whatever its target and days, or trying one after another would give them away.
    if still_open(others).exclude(pk__in=in_force(advice.coach).values("pk")).exists():
        raise TargetInTheWay(
            f"{name} has advice that is hidden from you, and it may set another target. Send this without a "
            "target, or ask them to turn that advice down or to share its data again."
        )
    if clashing(advice, still_open(others)):
        raise TargetInTheWay(
            f"{name} already has another target for this habit. Withdraw that on their Advice tab first, "
            "or choose the same target or other days."
        )
    return clashing(advice, others.filter(withdrawn_at=None).exclude(followed__decision="retired"))


def _set_target(recommendation: Recommendation, draft: Target, value: float) -> None:
    lever, units = draft.lever, units_of(recommendation.member)
    low, high = (draft.low, draft.high) if draft.adjustable else (draft.value, draft.value)
    if not low <= value <= high:
        ends = " to ".join(lever_amount(lever, end, units) for end in (low, high))
        raise Refused(f"A safe target for this runs from {ends}." if low < high else "This target is fixed.")
    recommendation.action = retargeted(recommendation.action, lever, draft.value, value, units)
    recommendation.target, recommendation.outcome = value, draft.outcome
    recommendation.lever, recommendation.habit = lever.key, lever.habit
    recommendation.direction = lever.healthy


def _refuse_if_more_time_in_bed_is_wrong(member: Member) -> None:
    member.refresh_from_db(fields=["no_more_time_in_bed"])
    if member.no_more_time_in_bed or lies_awake(recent_table(member, kinds=member.analysed_kinds)):
        raise Refused(
            f"{member.name} lies awake in bed or works shifts, by their intake or their nights. "
            "More time in bed is the wrong advice for them."
        )


def release_time(member: Member, when: str) -> datetime:
    if when == When.AT_ONCE:
        return timezone.now()
    soon = timezone.now() + UNDO_WINDOW
    return next_good_hour(member, soon) if when == When.GOOD_HOUR else soon


def announce(recommendation: Recommendation) -> None:
    """Tell the member when it is released. Call it again if that time moves."""
    if user := recommendation.member.user:
        recommendation.notices.filter(purpose="recommendation", due_at__gt=timezone.now()).delete()
        notify(
            user=user,
            purpose="recommendation",
            path=reverse("recommendation", args=[recommendation.pk]),
            key=str(recommendation.pk),
            at=recommendation.released_at,
            recommendation=recommendation,
        )
