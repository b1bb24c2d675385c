"""Each morning a coach is told how much waits for them, in counts alone."""

from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.selectors import coached_by, coaches
from accounts.sweeps import sweep
from coaching.caseload.attention import standings
from coaching.messages.selectors.conversations import unanswered
from coaching.notices.quiet_hours import QuietHours
from coaching.notices.services.notify import notify
from coaching.review.selectors.queue import in_review_order

MORNING = range(7, 12)  # hours of the coach's clock; more than one, in case Cairn was not running at seven


def send_digests() -> None:
    sweep(coaches(), _send_digest)


def _send_digest(coach: User) -> None:
    local = timezone.now().astimezone(QuietHours.of(coach).zone)
    key = local.date().isoformat()
    if local.hour not in MORNING or coach.notices.filter(purpose="digest", key=key).exists():
        return
    everyone = standings(coach, coached_by(coach))
    counts = {
        "Members who need you": sum(standing.pressing for standing in everyone),
        "Members waiting for a reply": unanswered(coach).count(),
        "Findings to review": len(in_review_order(entry for one in everyone for entry in one.findings)),
    }
    if waiting := {label: count for label, count in counts.items() if count}:
        notify(user=coach, purpose="digest", path=reverse("home"), key=key, counts=waiting)
