"""When someone takes data back, what the practice has learnt from it is learnt again without it."""

from celery import shared_task
from django.db.models import F
from django.utils import timezone

from accounts.models import Refit
from accounts.sweeps import sweep
from insights.models import Mined, Prior
from insights.services.mining import refit_practice
from insights.services.routines import train_routines


@shared_task
def refit_pooled() -> None:
    """A refit that fails is tried again when its lease runs out."""
    sweep(Refit.claim_each(Refit.objects.all()), _refit)


def _refit(owed: Refit) -> None:
    # If mining a member fails, their old summary must not stand in: it may hold a withdrawn kind.
    Mined.objects.filter(revision__lt=F("member__revision")).update(summary={})
    with owed.kept_renewed():
        refit_practice()  # the workers then share out the judging
        Prior.objects.filter(pk__lt=Prior.objects.latest("pk").pk).update(data={})
        train_routines()
    # Whoever withdrew while this ran is owed another.
    if not Refit.objects.filter(asked_at=owed.asked_at).delete()[0]:
        owed.write(free_at=timezone.now())
