import logging
import time

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from cairn.privacy.erasure import erased_since

logger = logging.getLogger(__name__)

REASON = "A member's data was deleted while this was under way. Please try again."


class SurviveErasures(MiddlewareMixin):
    """An erasure takes rows away between two queries of any view, which can then fail in any way.

    A request that began after it saw none of those rows, so its failure is a real fault.
    """

    def process_request(self, request: HttpRequest) -> None:
        request.META["began_at"] = time.time()

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Http404 | PermissionDenied) or not erased_since(request.META["began_at"]):
            return None
        logger.warning("A request failed at the time of an erasure.", exc_info=exception)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": REASON}, status=409)
        # Drawn without the request, since its login may be gone too.
        return HttpResponse(render_to_string("refused.html", {"reason": REASON}), status=409)
