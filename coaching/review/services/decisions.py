"""A coach's decisions on findings. The pages and the API both come through here."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.refusal import Refused
from coaching.advice.models import Recommendation
from coaching.advice.services.sending import AS_DRAFTED, Sending, lock_and_require_coach, send
from coaching.review.models import Review
from coaching.review.selectors.cards import Card, cards
from coaching.review.selectors.drafts import drafted_advice
from coaching.review.selectors.triage import WEEK, reviews_in_effect
from insights.models import Finding
from insights.selectors import open_finding


@transaction.atomic
def approve(
    *, finding: Finding, coach: User, version: str, text: str, action: str, sending: Sending = AS_DRAFTED
) -> Recommendation:
    """`version` is that of the finding which the coach read, so that their words and its picture agree."""
    card = _undecided(finding, coach)
    if not card.is_as_read(version):
        raise Refused("New data has changed this finding since you opened it. Please read it again.")
    recommendation = drafted_advice(card)
    recommendation.coach, recommendation.text, recommendation.action = coach, text, action
    recommendation.review = _decide(card, coach, decision=Review.Decision.APPROVED)
    return send(recommendation, card.target, sending)


@transaction.atomic
def reject(*, finding: Finding, coach: User, reason: str) -> Review:
    return _decide(_undecided(finding, coach), coach, decision=Review.Decision.REJECTED, reason=reason)


@transaction.atomic
def snooze(*, finding: Finding, coach: User) -> Review:
    """For a week, by when the place that it took among the member's cards is free again."""
    now = timezone.now()
    return _decide(
        _undecided(finding, coach), coach, decision=Review.Decision.SNOOZED, at=now, until=now + WEEK
    )


@transaction.atomic
def undo(*, finding: Finding, coach: User) -> None:
    """As if it had never been reviewed. What a member may have read can only be withdrawn."""
    _open(finding, coach)
    if Recommendation.objects.filter(review__finding=finding, released_at__lte=timezone.now()).exists():
        raise Refused("It has been sent, so it cannot be undone. You can still withdraw it.")
    Review.objects.filter(finding=finding).delete()


@transaction.atomic
def undo_rejection(*, review: Review, coach: User) -> None:
    """It holds for a whole topic, so it can be undone even once its own finding has faded."""
    lock_and_require_coach(review.member, coach)
    Review.objects.filter(pk=review.pk, decision=Review.Decision.REJECTED).delete()


def _open(finding: Finding, coach: User) -> None:
    lock_and_require_coach(finding.member, coach)
    if not open_finding(coach, finding.pk):
        raise Refused("This finding is no longer open for review.")


def _undecided(finding: Finding, coach: User) -> Card:
    _open(finding, coach)
    if reviews_in_effect().filter(finding=finding).exclude(decision=Review.Decision.SNOOZED).exists():
        raise Refused("This finding has already been reviewed.")
    return cards([finding.pk])[0]


def _decide(card: Card, coach: User, **decision: object) -> Review:
    finding, message = card.finding, card.gist._asdict()
    reviews = finding.member.reviews
    reviews.filter(decision=Review.Decision.SNOOZED, **message).delete()
    # An approval that is no longer in effect gives way. Its withdrawn advice stays in the record.
    Recommendation.objects.filter(review__finding=finding).update(review=None)
    reviews.filter(finding=finding).delete()
    return reviews.create(
        finding=finding, entry=finding.entry, kinds=finding.kinds, coach=coach, **message, **decision
    )
