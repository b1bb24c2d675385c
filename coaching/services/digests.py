"""Each morning a coach is told how much waits for them, in counts alone."""

from django.urls import reverse
from django.utils import timezone

from accounts.selectors import coached_by, coaches
from coaching.selectors.caseload import headcount
from coaching.selectors.messages import unanswered
from coaching.selectors.queue import backlog
from coaching.selectors.quiet import QuietHours
from coaching.services.notices import notify
from coaching.services.rankings import catch_up

MORNING = range(7, 12)  # hours of the coach's clock; more than one, in case Cairn was not running at seven


def send_digests() -> None:
    for coach in coaches():
        local = timezone.now().astimezone(QuietHours.of(coach).zone)
        key = local.date().isoformat()
        if local.hour not in MORNING or coach.notices.filter(purpose="digest", key=key).exists():
            continue
        catch_up(coached_by(coach))
        counts = {
            "Members who need you": headcount(coach).pressing,
            "Members waiting for a reply": unanswered(coach).count(),
            "Findings to review": backlog(coach).queued,
        }
        if waiting := {label: count for label, count in counts.items() if count}:
            notify(user=coach, purpose="digest", path=reverse("home"), key=key, counts=waiting)
