"""Weekly reviews, a library, posts to a group, night-shift advice and a call."""

from datetime import datetime, time, timedelta

from django.utils import timezone

from accounts.models import Member
from accounts.selectors import coached_by
from cairn.demo.people import People
from coaching.advice.gate import released_weeks
from coaching.advice.models import TICK, Recommendation, SavedAdvice
from coaching.advice.services.sending import write_own
from coaching.calls.services import set_call
from coaching.caseload.selectors.members import groups_of
from coaching.groups.models import GroupPost
from coaching.groups.selectors import members_of
from coaching.groups.services import post_to_group
from coaching.weeks.drafting import draft_of
from coaching.weeks.selectors import waiting_weeks
from coaching.weeks.services import answer_week, draft_latest_weeks, send_week
from insights.catalogue.guidelines import GUIDELINES, NIGHT_WORK

LIBRARY = (
    {"title": "Morning light", "action": "Step outside within an hour of getting up."}
    | {"habit": TICK, "tick": "Morning light"},
    {"title": "A lunchtime walk", "action": "Walk after lunch, and work towards 6,000 steps."}
    | {"habit": "steps", "target": 6000, "weekdays": [0, 1, 2, 3, 4]},
)


def add_weeks(people: People) -> None:
    first, second = people.members[:2]
    draft_latest_weeks(Member.objects.all())
    for member in (first, second):
        assert member.coach
        review = waiting_weeks(member.coach).get(member=member)
        draft = draft_of(review)
        send_week(
            review=review, coach=member.coach, version=draft.version, text=draft.text, action=draft.action
        )
    answer_week(review=released_weeks(second).get(), answer="right", line="")
    assert first.coach
    evening = datetime.combine(timezone.localdate() + timedelta(3), time(18, 30), first.zone)
    set_call(member=first, coach=first.coach, at=evening, link="https://calls.demo.example/room")
    for coach in people.coaches:
        SavedAdvice.objects.bulk_create(SavedAdvice(coach=coach, **entry) for entry in LIBRARY)
        for group in groups_of(coach)[:1]:
            post = GroupPost(coach=coach, group=group, send_on=timezone.localdate() + timedelta(4))
            post.text = "We are halfway through. What has been easiest so far, and what hardest?"
            post_to_group(post=post, members=list(members_of(coach, group)))
    _advise_on_nights(people)


def _advise_on_nights(people: People) -> None:
    coach = people.coaches[0]
    for member in coached_by(coach).filter(shifts__isnull=False).distinct():
        for each in (GUIDELINES[key] for key in NIGHT_WORK):
            write_own(
                member=member,
                coach=coach,
                guideline=each,
                title=each.title,
                text=each.text,
                action=each.action,
            )
        member.recommendations.filter(guideline__in=NIGHT_WORK).update(
            response=Recommendation.Response.TRYING
        )
