from accounts.models import Member


def keep_spelling(*, member: Member, tag: str, spelling: str, replace: bool = True) -> None:
    """For a caller who holds the member. A tag's name keeps neither its capitals nor its punctuation."""
    member.refresh_from_db(fields=["tag_spellings"])
    if replace or tag not in member.tag_spellings:
        member.tag_spellings[tag] = spelling
        member.save(update_fields=["tag_spellings"])
