"""What a member says to advice that the gate has released."""

from django.utils import timezone

from accounts.models import Member
from coaching.models import Recommendation
from coaching.models.plan import Skip
from coaching.services.receipts import mark_read
from devices.selectors.schedule import waking_date


def respond(recommendation: Recommendation, response: str) -> None:
    mark_read([recommendation])
    recommendation.response = response
    recommendation.save(update_fields=["response"])


def skip_step(recommendation: Recommendation) -> None:
    today = waking_date(recommendation.member, timezone.now())
    Skip.objects.get_or_create(recommendation=recommendation, date=today)


def bring_back_steps(member: Member) -> None:
    Skip.objects.filter(recommendation__member=member, date=waking_date(member, timezone.now())).delete()
