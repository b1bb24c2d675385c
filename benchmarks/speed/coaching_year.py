"""Gives a mined practice what a year of coaching leaves behind. It runs inside the practice."""

import random
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Access, Invitation, Member, Role
from accounts.selectors import coached, coached_by, coaches
from benchmarks.speed.every_feature import use_every_feature
from cairn.demo.people import import_days
from coaching.advice.models import Recommendation
from coaching.caseload.models import Case
from coaching.caseload.services.summaries import refresh_summaries
from coaching.diary.services.log import add_entry
from coaching.intake.models import Intake
from coaching.messages.models import Message
from coaching.practice.services.backlogs import count_backlogs
from coaching.review.models import Review
from coaching.review.selectors.cards import cards
from coaching.review.selectors.triage import QueueState, TriagedFinding, triage, triage_one
from coaching.review.services.decisions import approve
from coaching.trials.models import Followed, FollowUp
from coaching.trials.services.progress import advance
from devices import bulk
from devices.selectors import counted_days, rows_of
from insights.methods.trials.adherence import Adherence
from insights.models import Finding
from insights.services.mining import mine_member

REVIEWS, MESSAGES = 6, 10  # for each member; half of the reviews are approvals
chance = random.Random(1)


def live_a_year() -> None:
    """Rows are written in bulk, except for m0, whose own pages are the ones that are timed."""
    _use_everything(Member.objects.get(handle="m0"))
    sample = Recommendation.objects.filter(review__isnull=False)[0]
    for coach in coaches():
        for some in bulk.batches(list(coached_by(coach).exclude(handle="m0"))):
            with transaction.atomic():
                _review(some, triage(coach, [member.pk for member in some]), sample)
                _keep_in_touch(some)
    _add_histories(coached().count() // 10)
    refresh_summaries()
    count_backlogs()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # as it would have done by itself in that time


def _use_everything(member: Member) -> None:
    """Events behind the days, a log, a year of being looked at, and a plan from every rule."""
    assert member.coach
    import_days(member, {row.date: row.values for row in rows_of(counted_days(member))})
    use_every_feature(member)
    for hours in range(0, 24 * 40, 8):
        at = timezone.now() - timedelta(hours=hours)
        add_entry(member=member, uid=uuid.uuid4(), metric="caffeine_mg", at=at, amount=80)
    mine_member(member)
    waiting = [
        e for e in triage_one(member.coach, member) if e.state in (QueueState.QUEUED, QueueState.LATER)
    ]
    waiting.sort(key=lambda entry: entry.type != Finding.Type.RULE)
    for card in cards([entry.pk for entry in waiting[:REVIEWS]]):
        words = {
            "version": card.finding.version,
            "text": card.text.sentence,
            "action": card.text.action,
        }
        approve(finding=card.finding, coach=member.coach, **words)  # type: ignore[arg-type]
    advance(member)
    Access.objects.bulk_create(
        Access(member=member, viewer=member.coach, what=what, date=timezone.localdate() - timedelta(back))
        for back in range(1, 366)
        for what in ("summary", "findings", "overview")
    )


def _review(
    members: Sequence[Member], findings: dict[int, list[TriagedFinding]], sample: Recommendation
) -> None:
    reviews = {}
    for member in members:
        waiting = [
            entry for entry in findings[member.pk] if entry.state in (QueueState.QUEUED, QueueState.LATER)
        ]
        for entry in waiting[: min(REVIEWS, len(waiting) - 1)]:
            decision = chance.choice([Review.Decision.APPROVED, Review.Decision.REJECTED])
            said = {"decision": decision, "at": _some_time(), **entry.gist._asdict()}
            said |= {"entry": entry.family, "kinds": sample.kinds}
            reviews[entry.pk] = (
                member,
                Review(finding_id=entry.pk, member=member, coach_id=member.coach_id, **said),
            )
    Review.objects.bulk_create(review for _, review in reviews.values())
    alike = {name: getattr(sample, name) for name in ("title", "text", "action", "chart", "kinds", "lever")}
    sent = Recommendation.objects.bulk_create(
        Recommendation(
            member=member,
            coach_id=review.coach_id,
            review=review,
            released_at=review.at,
            response=chance.choice(["", *Recommendation.Response.values]),
            **alike,
        )
        for member, review in reviews.values()
        if review.decision == Review.Decision.APPROVED
    )
    _follow_up(list({advice.member_id: advice for advice in sent}.values()))


def _follow_up(sent: list[Recommendation]) -> None:
    """All are over, and one in fifty still awaits the coach's decision."""
    days = [advice.released_at.date() for advice in sent]
    follow_ups = FollowUp.objects.bulk_create(
        FollowUp(member_id=advice.member_id, kinds=advice.kinds, verdict="helped", start=day, end=day)
        for advice, day in zip(sent, days, strict=True)
    )
    habit = asdict(Adherence(kept=14, known=28, mean=None))
    Followed.objects.bulk_create(
        Followed(
            follow_up=follow_up,
            recommendation=advice,
            start=follow_up.start,
            adherence={"before": habit, "after": habit, "changed": chance.random() < 0.6},
            decision="" if chance.random() < 0.02 else Followed.Decision.CONTINUED,
        )
        for advice, follow_up in zip(sent, follow_ups, strict=True)
    )


def _keep_in_touch(members: Sequence[Member]) -> None:
    """One in ten awaits an answer, and one in twenty reports a warning sign."""
    now, messages = timezone.now(), []
    for member in members:
        waits = chance.random() < 0.1
        for number, at in enumerate(sorted(_some_time() for _ in range(MESSAGES)), 1):
            unread = waits and number == MESSAGES
            said = {"text": "How was the week? " * 10, "from_member": number % 2 == 0, "sent_at": at}
            state = {"awaits_reply": unread, "read_at": None if unread else at}
            messages.append(Message(member=member, coach_id=member.coach_id, **said, **state))
    Message.objects.bulk_create(messages)
    Intake.objects.bulk_create(
        Intake(member=member, snores=(snores := chance.random() < 0.05), warned_at=now if snores else None)
        for member in members
    )
    Case.objects.bulk_create(
        Case(
            member=member,
            coach_id=member.coach_id,
            group=f"Group {member.pk % 12}",
            next_check_in=now.date() + timedelta(chance.randint(-1, 30)),
        )
        for member in members
    )


def _add_histories(count: int) -> None:
    """Imported people with no login, of whom half have been invited."""
    histories = Member.objects.bulk_create(Member(handle=f"h{n}", name=f"h{n}") for n in range(count))
    invited = {"role": Role.MEMBER, "expires_at": timezone.now() + timedelta(7)}
    Invitation.objects.bulk_create(
        Invitation(
            member=each, token_hash=each.handle, name=each.name, email=f"{each}@example.org", **invited
        )
        for each in histories[::2]
    )


def _some_time() -> datetime:
    return timezone.now() - timedelta(365 * chance.random())
