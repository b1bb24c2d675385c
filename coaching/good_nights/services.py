from accounts.models import Member, User
from coaching.good_nights.models import ScoreChoices


def hide_scores(*, member: Member, by: User, hidden: bool) -> None:
    """`by` is the member or their coach. Someone who coaches themselves undoes both choices at once."""
    change = {"hidden_by_member" if by.pk == member.user_id else "hidden_by_coach": hidden}
    if by.pk == member.user_id == member.coach_id:
        change["hidden_by_coach"] = False
    ScoreChoices.objects.update_or_create(member=member, defaults=change)


def define_good_night(
    *,
    member: Member,
    least_asleep_minutes: int,
    quality_over_pct: int | None,
    guess_in_ten: int | None,
    guess_nights: int,
    goal_in_week: int | None,
) -> None:
    """Past nights are judged afresh by it, since nothing is stored of them."""
    definition = {
        "least_asleep_minutes": least_asleep_minutes,
        "quality_over_pct": quality_over_pct,
        "guess_in_ten": guess_in_ten,
        "guess_nights": guess_nights,
        "goal_in_week": goal_in_week,
        "goal_confirmed": True,
    }
    ScoreChoices.objects.update_or_create(member=member, defaults=definition)
