"""Other members' nights on the dates of a follow-up. Only their mean for each date leaves this file."""

from datetime import timedelta

import numpy as np
from django.db.models import Case, Exists, OuterRef, Q, When
from django.db.models.fields.json import KeyTransform

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import in_the_pool
from coaching.advice.models import Recommendation
from coaching.trials.models import Followed
from coaching.trials.selectors.stretch import Stretch
from devices.daytable import Floats
from devices.metrics import kinds_of
from devices.models import Day, Exclusion
from insights.catalogue.outcomes import BETTER, OUTCOMES
from insights.methods.trials.shared_days import FEWEST_OTHERS, date_effects

MOST_OTHERS = 150  # more would add little, and a year of each is read
LATELY = timedelta(14)


def date_effects_for(member: Member, parts: list[Followed], stretch: Stretch) -> Floats | None:
    """From those who agree to pooling and to this kind of data, the same coach's members first.

    `parts` aim at one outcome, and are in order of time. Whoever began like advice at about that time is left
    out, or the gain of advice to a whole group would be taken for the dates'.
    """
    outcome = parts[0].outcome
    lag = timedelta(OUTCOMES[outcome].next_day)
    first, last = (stretch.table.dates[end].item() + lag for end in (0, -1))
    needed = kinds_of([outcome])
    willing = {pk for pk, kinds in in_the_pool() if kinds is None or needed in Kind(kinds)} - {member.pk}
    left_out = Exclusion.objects.filter(member=OuterRef("member"), date=OuterRef("date"))
    days = Day.objects.filter(~Exists(left_out), date__range=(first, last), values__has_key=outcome)
    advised = Recommendation.objects.filter(
        Q(followed__outcome=outcome) | Q(lever__in=[part.recommendation.lever for part in parts]),
        released_at__date__range=(parts[0].start - LATELY, last),
    )
    willing -= set(advised.values_list("member", flat=True))
    recording = (
        Member.objects.filter(Exists(days.filter(member=OuterRef("pk"), date__gt=last - LATELY)))
        .order_by(Case(When(coach=member.coach_id, then=0), default=1), "pk")
        .values_list("pk", flat=True)
    )
    others = [pk for pk in recording if pk in willing][:MOST_OTHERS]
    if len(others) < FEWEST_OTHERS:
        return None
    rows = {pk: row for row, pk in enumerate(others)}
    nights = np.full((len(others), len(stretch.table)), np.nan)
    theirs = days.filter(member__in=others).values_list("member", "date", KeyTransform(outcome, "values"))
    for pk, day, value in theirs:
        nights[rows[pk], (day - first).days] = value
    return date_effects(BETTER[outcome] * nights)
