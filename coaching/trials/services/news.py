from django.urls import reverse
from django.utils import timezone

from coaching.notices.services.notify import notify
from coaching.trials.models import Experiment, FollowUp


def share(trial: FollowUp | Experiment, page: str) -> None:
    """Let a result through the gate."""
    trial.shared_at = trial.shared_at or timezone.now()
    trial.save(update_fields=["shared_at"])
    tell(trial, page, f"result:{trial.end}")


def tell(trial: FollowUp | Experiment, page: str, news: str) -> None:
    if user := trial.member.user:
        notify(
            user=user, purpose="trial", path=reverse(page, args=[trial.pk]), key=f"{page}:{trial.pk}:{news}"
        )
