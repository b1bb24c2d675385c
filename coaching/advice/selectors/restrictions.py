"""What a member is never advised on."""

from collections.abc import Iterable

from accounts.models import Member
from insights.catalogue.topics import Topic, topic_of


def covered_by(topics: Iterable[str]) -> frozenset[str]:
    """Restricted topics, with those that go with them: someone who must not walk must not run."""
    return frozenset(key for topic in topics for key in (topic, *topic_of(topic).includes))


def named_by(words: str, topics: Iterable[str]) -> Topic | None:
    """The first of these topics that the words touch on."""
    return next((topic for topic in map(topic_of, sorted(topics)) if topic.named_in(words)), None)


def closed_topics(member: Member) -> frozenset[str]:
    return covered_by(member.restrictions.values_list("topic", flat=True))
