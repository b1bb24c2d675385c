from django.utils import timezone

from accounts.models import Member
from coaching.advice.models import Recommendation
from coaching.plan.models import Skip
from devices.selectors.schedule import waking_date


def skip_step(recommendation: Recommendation) -> None:
    today = waking_date(recommendation.member, timezone.now())
    Skip.objects.get_or_create(recommendation=recommendation, date=today)


def bring_back_steps(member: Member) -> None:
    Skip.objects.filter(recommendation__member=member, date=waking_date(member, timezone.now())).delete()
