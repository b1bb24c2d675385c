"""The lead's view of the practice's work. It holds no health data."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from accounts.access import as_lead
from coaching.notices.services import deliveries
from coaching.practice.selectors.failed_jobs import failed_deliveries, failed_imports, failed_mining
from coaching.practice.selectors.loads import loads
from coaching.practice.services.retries import can_retry, retry_imports, retry_mining
from coaching.review.selectors.family_records import family_records

LISTED = 20  # of each kind of failed job
JOBS: dict[str, tuple[Callable[[], QuerySet[Any]], Callable[[QuerySet[Any]], int]]] = {
    "imports": (failed_imports, retry_imports),
    "mining": (failed_mining, retry_mining),
    "deliveries": (failed_deliveries, deliveries.retry),
}


def practice(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    context = {
        "loads": loads(),
        "records": family_records(),
        "failed": {job: failed().count() for job, (failed, _) in JOBS.items()},
        "imports": [(batch, can_retry(batch)) for batch in failed_imports()[:LISTED]],
        "mining": failed_mining()[:LISTED],
        "deliveries": failed_deliveries()[:LISTED],
    }
    return render(request, "coaching/practice/practice.html", context)


@require_POST
def retry(request: HttpRequest, job: str) -> HttpResponse:
    """One job of this kind or, if none is named, all of them."""
    as_lead(request)
    pk = request.POST.get("pk", "")
    if job not in JOBS or (pk and not pk.isdecimal()):
        raise Http404
    failed, try_again = JOBS[job]
    if count := try_again(failed().filter(pk=pk) if pk else failed()):
        messages.success(request, f"Cairn is trying {count} job{pluralize(count)} again.")
    else:
        messages.warning(request, "There was nothing that could be tried again.")
    return redirect("practice")
