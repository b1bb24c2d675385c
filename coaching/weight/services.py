from accounts.models import Member
from coaching.good_nights.models import ScoreChoices


def hide_weight(*, member: Member, hidden: bool) -> None:
    """From their own pages. What their coach sees is a matter of consent."""
    ScoreChoices.objects.update_or_create(member=member, defaults={"weight_hidden": hidden})
