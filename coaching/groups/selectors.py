from django.db.models import Prefetch, QuerySet

from accounts.models import Member, User
from accounts.selectors import coached_by, of_coach
from coaching.advice.selectors.library import target_of
from coaching.advice.selectors.restrictions import covered_by, named_by
from coaching.groups.models import Copy, GroupPost
from devices.selectors import recent_table
from devices.selectors.schedule import open_schedule
from insights.catalogue.topics import SET_BY_A_SCHEDULE, topic_of
from insights.methods.time_in_bed import lies_awake


def members_of(coach: User, group: str) -> QuerySet[Member]:
    """With no `group`, everyone who shares with this coach."""
    members = coached_by(coach).prefetch_related("restrictions")
    return members.filter(cases__coach=coach, cases__group=group) if group else members


def posts_of(coach: User) -> QuerySet[GroupPost]:
    """Each with the copies of those who still share with this coach."""
    copies = of_coach(coach, Copy.objects.select_related("member").order_by("member__name"))
    return GroupPost.objects.filter(coach=coach).prefetch_related(Prefetch("copies", copies))


def objection(post: GroupPost, member: Member) -> str:
    """Why this member gets no copy. Nobody is there to weigh a doubt, so a doubt holds it back too."""
    closed = covered_by(each.topic for each in member.restrictions.all())
    target = target_of(post)
    topics = {post.topic, topic_of(target.lever.habit).key if target else ""}
    if ruled_out := topics & closed:
        return f"“{topic_of(min(ruled_out)).label}” is something never to advise them on."
    if named := named_by(f"{post.title}\n{post.text}\n{post.action}", closed):
        return f"The words touch on “{named.label}”, which is something never to advise them on."
    about_bed = topics & SET_BY_A_SCHEDULE or named_by(f"{post.text}\n{post.action}", SET_BY_A_SCHEDULE)
    if about_bed and open_schedule(member):
        return "It is about bed or rising times, and they have a sleep schedule."
    if "sleep_length" in topics and (
        member.no_more_time_in_bed or lies_awake(recent_table(member, kinds=member.analysed_kinds))
    ):
        return "They lie awake or work shifts, so more time in bed may not suit them."
    if post.is_message and not member.user_id:
        return "They have no login yet."
    return ""
