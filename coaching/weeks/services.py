"""Draft a weekly review, send it, and answer it."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import active_members
from accounts.services.members import lock_member
from accounts.storage_faults import skipped_if_full
from accounts.sweeps import sweep
from coaching.advice.gate import released_weeks
from coaching.advice.selectors.restrictions import closed_topics, named_by, why_closed
from coaching.advice.services.sending import When, WordsInDoubt, lock_and_require_coach, release_time
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from coaching.notices.models import Notice
from coaching.notices.services.notify import notify
from coaching.weeks.drafting import draft_of
from coaching.weeks.models import WeeklyReview
from coaching.weeks.selectors import recorded_day, reviewed_kinds, waiting_weeks
from devices.models import Day
from devices.selectors import finished_days, rows_of
from devices.selectors.finished import last_finished

WEEK = timedelta(7)


def draft_due_weeks() -> None:
    """The first is due after a member's seventh day, and one more every seven days that hold data."""
    today = timezone.localdate()
    lately = Day.objects.filter(member=OuterRef("pk"), date__gte=today - WEEK - timedelta(2))
    fresh = WeeklyReview.objects.filter(member=OuterRef("pk"), ending__gt=today - WEEK)
    sweep(active_members().filter(Exists(lately), ~Exists(fresh)).select_related("consent"), _draft_if_due)


def draft_latest_weeks(members: QuerySet[Member]) -> None:
    """For the week that ends with each one's latest data, however old that is."""
    sweep(members.filter(archived_at=None).select_related("consent"), _draft_latest)


@transaction.atomic
def send_week(
    *,
    review: WeeklyReview,
    coach: User,
    version: str,
    text: str,
    action: str,
    when: str = When.AT_ONCE,
    words_checked: bool = False,
) -> None:
    """`version` is that of the draft that the coach read."""
    review = _still_waiting(review, coach)
    member, draft = review.member, draft_of(review)
    if version != draft.version:
        raise Refused("This week has changed since you read it. Read it again before you send it.")
    if not text or not action:
        raise Refused("A review needs both the week and a next step.")
    closed = closed_topics(member)
    own_words = "\n".join(line for line in text.splitlines() if line not in draft.text)
    if not words_checked and (named := named_by(f"{own_words}\n{action}", closed)):
        raise WordsInDoubt(
            f"These words touch on “{named.label}”, which is {why_closed(named.key, member)}. "
            "Change what is wrong, or confirm that you mean it."
        )
    review.coach, review.text, review.action, review.kinds = coach, text, action, draft.kinds
    review.released_at = release_time(member, when)
    review.save()
    if member.user:
        path = reverse("my_week", args=[review.pk])
        notify(user=member.user, purpose="weekly", path=path, key=str(review.pk), at=review.released_at)


@transaction.atomic
def skip_week(*, review: WeeklyReview, coach: User) -> None:
    review = _still_waiting(review, coach)
    review.coach = coach
    review.save()


@transaction.atomic
def undo_week(*, review: WeeklyReview, coach: User) -> None:
    lock_and_require_coach(review.member, coach)
    review = _as_it_is_now(review)
    if review.released_at and not review.pending:
        raise Refused(f"It is too late to undo: this has reached {review.member.name}. You can withdraw it.")
    if review.member.weekly_reviews.filter(ending__gt=review.ending).exists():
        raise Refused("A later week has taken its place.")
    Notice.objects.filter(member=review.member, purpose="weekly", key=str(review.pk)).delete()
    WeeklyReview(pk=review.pk, member=review.member, ending=review.ending).save()


@transaction.atomic
def withdraw_week(*, review: WeeklyReview, coach: User) -> None:
    lock_and_require_coach(review.member, coach)
    sent = WeeklyReview.objects.filter(pk=review.pk, released_at__isnull=False, withdrawn_at=None)
    sent.update(withdrawn_at=timezone.now())


def mark_week_read(review: WeeklyReview) -> None:
    if not review.read_at:
        with skipped_if_full("that a review was read"):
            WeeklyReview.objects.filter(pk=review.pk).update(read_at=timezone.now())


@transaction.atomic
def answer_week(*, review: WeeklyReview, answer: str, line: str) -> None:
    """A line, or a tap that asks for a reply, goes to the coach's inbox like any message."""
    member = lock_member(review.member_id)
    if not (current := released_weeks(member).filter(pk=review.pk).first()):
        raise Refused("This was not sent, because the review is no longer there.")
    if not answer and not line:
        raise Refused("Choose an answer, or write a line.")
    said = [line] if line else []
    if answer not in ("", current.answer, WeeklyReview.Answer.RIGHT):
        said.insert(0, f"{WeeklyReview.Answer(answer).label}.")
    if said:
        send_message(side=Side(member), text=f"About my week of {review.dates}: {' '.join(said)}")
    if answer:
        WeeklyReview.objects.filter(pk=review.pk).update(answer=answer)


def _draft_if_due(member: Member) -> None:
    yesterday = last_finished(member)
    if latest := member.weekly_reviews.aggregate(latest=Max("ending"))["latest"]:
        ending = latest + (yesterday - latest) // WEEK * WEEK  # so that it keeps its day of the week
    else:
        first = recorded_day(member, latest=False)
        if not first or yesterday - first < timedelta(6):
            return
        ending = yesterday
    days = finished_days(member).filter(date__gt=ending - WEEK, date__lte=ending)
    if ending != latest and rows_of(days, reviewed_kinds(member)):
        _draft(member, ending)


def _draft_latest(member: Member) -> None:
    if ending := recorded_day(member, latest=True):
        _draft(member, ending)


@transaction.atomic
def _draft(member: Member, ending: date) -> None:
    """A member has at most one draft, and never one that is older than a review already dealt with."""
    reviews = lock_member(member.pk).weekly_reviews
    reviews.filter(coach=None).exclude(ending=ending).delete()
    if not reviews.filter(ending__gte=ending).exists():
        reviews.create(ending=ending)


def _still_waiting(review: WeeklyReview, coach: User) -> WeeklyReview:
    lock_and_require_coach(review.member, coach)
    if not (current := waiting_weeks(coach).filter(pk=review.pk).first()):
        raise Refused("This review is no longer waiting.")
    return current


def _as_it_is_now(review: WeeklyReview) -> WeeklyReview:
    if not (current := WeeklyReview.objects.filter(pk=review.pk).first()):
        raise Refused("A later week has taken its place.")
    return current
