"""Open a follow-up on measurable advice, give its verdict, and act on it."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from coaching.advice.models import Recommendation
from coaching.advice.selectors.outcomes import judged_by
from coaching.advice.selectors.state import still_open
from coaching.advice.services.sending import Sending, lock_and_require_coach, send
from coaching.trials.models import Followed, FollowUp
from coaching.trials.selectors.current import follow_ups_for
from coaching.trials.selectors.follow_ups import LONGEST, adherence_to, judge, stretch_of
from coaching.trials.selectors.stretch import data_is_in
from coaching.trials.services.news import share
from devices.clocks import ONE_DAY
from devices.metrics import kinds_of
from insights.catalogue.levers import lever_of
from insights.catalogue.targets import Target, safe_target
from insights.methods.trials.effect import Verdict

WEEKS = 4
WAIT = 7  # days for the last nights to sync


def awaiting_follow_up() -> QuerySet[Recommendation]:
    measured = Recommendation.objects.filter(released_at__lte=timezone.now(), target__isnull=False)
    return still_open(measured.filter(followed=None))


def dropped() -> QuerySet[Followed]:
    """Its advice closed before there was a verdict. If that opens again, it is followed afresh."""
    waiting = Followed.objects.filter(follow_up__verdict="", decision="")
    out = still_open(Recommendation.objects.filter(followed__follow_up__verdict=""))
    return waiting.exclude(recommendation__in=out)


def advance_follow_ups(member: Member, today: date) -> None:
    """For a caller who holds the member."""
    for part in dropped().filter(follow_up__member=member):
        part.delete()
        _fit(part.follow_up)
    for recommendation in awaiting_follow_up().filter(member=member).order_by("released_at"):
        _attach(member, recommendation)
    for follow_up in member.follow_ups.filter(verdict="", end__lt=today):
        parts = list(follow_up.parts.select_related("recommendation"))
        if data_is_in(member, [part.waits_for for part in parts], follow_up.end, today, WAIT):
            stretch = stretch_of(follow_up, follow_up.end)
            for part in parts:
                part.adherence = adherence_to(part, stretch)
                part.save()
            follow_up.verdict, follow_up.result = judge(follow_up, parts, stretch)
            if any(each["by_phase"] for each in follow_up.result["outcomes"]):
                follow_up.kinds |= Kind.CYCLE
            follow_up.save()


@transaction.atomic
def share_follow_up(*, follow_up: FollowUp, coach: User) -> None:
    _lock_judged(follow_up, coach)
    share(follow_up, "follow_up")


@transaction.atomic
def decide(*, part: Followed, coach: User, decision: Followed.Decision) -> None:
    """Continuing after "too early to tell" gives it four more weeks, once all of its advice is decided."""
    follow_up = part.follow_up
    _lock_judged(follow_up, coach)
    undecided = follow_up.parts.filter(
        decision="", recommendation__in=still_open(follow_up.member.recommendations.all())
    )
    if not undecided.filter(pk=part.pk).update(decision=decision):
        raise Refused("This advice has been dealt with already.")
    going_on = follow_up.parts.filter(decision=Followed.Decision.CONTINUED)
    if follow_up.verdict == Verdict.TOO_EARLY and going_on.exists() and not undecided.exists():
        going_on.update(decision="")
        if follow_up.shared_at:
            follow_up = _leave_the_result_behind(follow_up)
        follow_up.verdict, follow_up.result = "", {}
        follow_up.weeks += WEEKS
        _fit(follow_up)


def _leave_the_result_behind(shared: FollowUp) -> FollowUp:
    """What the member was shown stays at its link. The next verdict needs the coach's word again."""
    longer = shared.member.follow_ups.create(start=shared.start, end=shared.end, weeks=shared.weeks, kinds=0)
    shared.result["continued"] = shared.titles
    shared.save(update_fields=["result"])
    shared.parts.update(follow_up=longer)
    return longer


def room_to_change(part: Followed) -> Target:
    """A new target may lie anywhere from where the member began to the lever's safe limit."""
    old = part.recommendation
    began = part.adherence["before"]["mean"]
    lever, value = lever_of(old.lever, old.direction), old.target or 0
    room = safe_target(lever, value, value if began is None else began)
    return Target(lever, value, min(room.low, value), max(room.high, value), part.outcome)


@transaction.atomic
def change(*, part: Followed, coach: User, action: str, sending: Sending) -> Recommendation:
    """New words or a new target take the old advice's place, and get a follow-up of their own."""
    decide(part=part, coach=coach, decision=Followed.Decision.CHANGED)
    new = successor_of(part)
    new.coach, new.action = coach, action
    return send(new, room_to_change(part), sending)


def successor_of(part: Followed) -> Recommendation:
    """A copy of its advice, with no target yet and not saved."""
    old = part.recommendation
    kept = ("guideline", "entry", "family", "topic", "weekdays", "title", "text", "action", "chart", "basis")
    return Recommendation(
        member=old.member, kinds=part.follow_up.kinds, **{name: getattr(old, name) for name in kept}
    )


def _lock_judged(follow_up: FollowUp, coach: User) -> None:
    lock_and_require_coach(follow_up.member, coach)
    if not follow_ups_for(coach).filter(pk=follow_up.pk).exclude(verdict="").exists():
        raise Refused("There is no result to act on.")
    follow_up.refresh_from_db()


def _attach(member: Member, recommendation: Recommendation) -> None:
    """It joins a follow-up that it overlaps, as long as that still ends within 12 weeks."""
    start = recommendation.released_at.astimezone(member.zone).date() + ONE_DAY
    earliest = start + timedelta(weeks=WEEKS) - LONGEST
    overlapping = member.follow_ups.filter(verdict="", end__gte=start, start__gte=earliest).first()
    follow_up = overlapping or member.follow_ups.create(start=start, end=start, kinds=0)
    follow_up.parts.create(recommendation=recommendation, start=start, outcome=judged_by(recommendation))
    _fit(follow_up)


def _fit(follow_up: FollowUp) -> None:
    """Set its dates, and the consent that it needs, from its parts."""
    if not (parts := list(follow_up.parts.select_related("recommendation"))):
        follow_up.delete()
        return
    follow_up.start, follow_up.kinds = parts[0].start, 0
    follow_up.end = (
        min(parts[-1].start + timedelta(weeks=follow_up.weeks), follow_up.start + LONGEST) - ONE_DAY
    )
    for part in parts:
        follow_up.kinds |= part.recommendation.kinds | kinds_of([part.recommendation.habit, part.waits_for])
    follow_up.save()
