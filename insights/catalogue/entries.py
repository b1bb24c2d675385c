"""The entries that a lead accepts: families of insights, and levers for rules."""

from devices.own_measures import is_own
from insights.catalogue.families import FAMILIES
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.drafts import Draft

OWN_TAGS = "own_tags"  # stands for every lever that a coach adds for a member's own tag
ENTRIES = (*FAMILIES, *LEVERS_BY_KEY, OWN_TAGS)


def entry_of(draft: Draft) -> str:
    if draft.family in FAMILIES:
        return draft.family
    return entry_of_lever(draft.topic)


def entry_of_lever(key: str) -> str:
    """A habit of the practice's own is an entry by itself, which a lead accepts on its page."""
    return key if key in LEVERS_BY_KEY or is_own(key) else OWN_TAGS
