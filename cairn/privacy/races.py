import logging

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from cairn.privacy.erasure import erased_lately

logger = logging.getLogger(__name__)

REASON = "A member's data was deleted while this was under way. Please try again."


class SurviveErasures(MiddlewareMixin):
    """An erasure takes rows away between two queries of any view, which can then fail in any way."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Http404 | PermissionDenied) or not erased_lately():
            return None
        logger.warning("A request failed at the time of an erasure.", exc_info=exception)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": REASON}, status=409)
        # Drawn without the request, since its login may be gone too.
        return HttpResponse(render_to_string("refused.html", {"reason": REASON}), status=409)
