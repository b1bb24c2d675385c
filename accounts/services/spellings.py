from collections.abc import Mapping
from itertools import islice

from accounts.models import Member

MOST_FROM_FILES = 200  # a diary can have thousands of tags, and each page reads the member's row


def keep_spelling(*, member: Member, tag: str, spelling: str, replace: bool = True) -> None:
    """For a caller who holds the member. A tag's name keeps neither its capitals nor its punctuation."""
    member.refresh_from_db(fields=["tag_spellings"])
    if replace or tag not in member.tag_spellings:
        member.tag_spellings[tag] = spelling
        member.save(update_fields=["tag_spellings"])


def adopt_spellings(*, member: Member, spellings: Mapping[str, str]) -> None:
    """Those of a file, for a caller who holds the member. One that they already have stays."""
    member.refresh_from_db(fields=["tag_spellings"])
    new = (item for item in spellings.items() if item[0] not in member.tag_spellings)
    member.tag_spellings |= dict(islice(new, max(MOST_FROM_FILES - len(member.tag_spellings), 0)))
    member.save(update_fields=["tag_spellings"])
