"""What a member is never advised on."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read_standing
from devices.selectors.schedule import open_schedule
from insights.catalogue.topics import SET_BY_A_SCHEDULE, Topic, topic_of


def covered_by(topics: Iterable[str]) -> frozenset[str]:
    """Restricted topics, with those that go with them: someone who must not walk must not run."""
    return frozenset(key for topic in topics for key in (topic, *topic_of(topic).includes))


def named_by(words: str, topics: Iterable[str]) -> Topic | None:
    """The first of these topics that the words touch on."""
    return next((topic for topic in map(topic_of, sorted(topics)) if topic.named_in(words)), None)


def restricted_topics(member: Member) -> frozenset[str]:
    return covered_by(_restrictions(member))


@read_standing
def _restrictions(member: Member) -> QuerySet[Any, str]:
    return member.restrictions.values_list("topic", flat=True)


def closed_topics(member: Member) -> frozenset[str]:
    """Those that are restricted, and those that a sleep schedule has taken over."""
    return restricted_topics(member) | (SET_BY_A_SCHEDULE if open_schedule(member) else frozenset())


def why_closed(topic: str, member: Member) -> str:
    """It follows the topic's label, as in "“Naps” is ..."."""
    if topic in SET_BY_A_SCHEDULE and topic not in restricted_topics(member):
        return f"set by {member.name}'s sleep schedule"
    return f"something never to advise {member.name} on"
