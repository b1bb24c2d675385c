from datetime import timedelta

from accounts.models import Member
from coaching.weeks.drafting import draft_of
from coaching.weeks.services import draft_latest_weeks
from tests.coaching.diary.conftest import DAY
from tests.practice import signed_in


def week_of(last=DAY, **series):
    """Each metric's seven values, oldest first. None is a day without it."""
    days = {
        last - timedelta(6 - n): {name: values[n] for name, values in series.items() if values[n] is not None}
        for n in range(7)
    }
    return {day: values for day, values in days.items() if values}


def drafted(member):
    draft_latest_weeks(Member.objects.filter(pk=member.pk))
    return draft_of(Member.objects.get(pk=member.pk).weekly_reviews.first())


def decide(practice, decision, **changes):
    """As the card would send it."""
    client, review = signed_in(practice.coach), practice.member.weekly_reviews.first()
    row = client.get(f"/weeks/{review.pk}/").context["row"]
    fields = {name: row[name] for name in ("version", "text", "action") if name in row}
    return client.post(f"/weeks/{review.pk}/", fields | {"decision": decision} | changes)
