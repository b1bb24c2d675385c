"""What a finding says, whatever its words."""

from typing import NamedTuple

from insights.catalogue.families import FAMILIES
from insights.catalogue.families.family import News
from insights.catalogue.topics import suggested_topic


class Gist(NamedTuple):
    """Findings with the same gist say one thing in other words."""

    topic: str
    good_news: bool  # praise for enough sleep does not stand in for a later warning of too little


def gist_of(family: str, subject: str) -> Gist:
    """`subject` is a rule's habit, or an insight's measurement."""
    return Gist(suggested_topic(subject).key, family in FAMILIES and FAMILIES[family].news is News.BETTER)
