from datetime import timedelta

from django.utils import timezone

from coaching.advice.models import SavedAdvice
from coaching.advice.services.sending import write_own
from coaching.groups.models import GroupPost
from coaching.groups.services import post_to_group
from tests.practice import LAST_DAY
from tests.routes import COACH, COACHES, MEMBER, MEMBERS, Route


def routes(practice):
    member, coach, soon = practice.member, practice.coach, timezone.now() + timedelta(3)
    words = {"title": "Read", "text": "", "action": "Read a page."}
    draft = member.weekly_reviews.create(ending=LAST_DAY)
    sent = member.weekly_reviews.create(
        ending=LAST_DAY - timedelta(7),
        coach=coach,
        text="A week.",
        action="Go on.",
        released_at=timezone.now(),
    )
    saved, own = (
        SavedAdvice.objects.create(coach=coach, **words),
        write_own(member=member, coach=coach, **words),
    )
    post_to_group(post=(post := GroupPost(coach=coach, text="Hello", send_on=soon.date())), members=[member])
    entry = words | {"title": "Read more", "weekdays": [0]}
    return [
        Route("weeks", COACHES),
        Route("week", {COACH}, (draft.pk,), {"decision": "skip"}),
        Route("member_weeks", {COACH}, (member.pk,)),
        Route("my_weeks", MEMBERS),
        Route("my_week", {MEMBER}, (sent.pk,), {"answer": "talk"}),
        Route("library", COACHES, post=entry),
        Route("saved_advice", {COACH}, (saved.pk,), entry),
        Route("save_to_library", {COACH}, (own.pk,), entry),
        Route("write_to_group", COACHES, post={"text": "Hello", "member": member.pk}),
        Route("group_posts", COACHES),
        Route("cancel_group_post", {COACH}, (post.pk,)),
        Route("call", {COACH}, (member.pk,), {"at": f"{soon:%Y-%m-%d}T12:00"}),
    ]
