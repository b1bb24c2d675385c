from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware, get_user
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import member_of
from accounts.endings import WouldEnd
from accounts.models import Hold
from accounts.reads.memory import remembering
from accounts.refusal import Refused

View = Callable[[HttpRequest], HttpResponse]


def never_stored(view: View) -> View:
    """Pages hold health data, so no browser or proxy may keep a copy."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = view(request)
        add_never_cache_headers(response)
        return response

    return respond


def tokens_wait_while_held(view: View) -> View:
    """A restore may have revived a revoked token. On a 503 an app keeps its token, and tries again."""

    def respond(request: HttpRequest) -> HttpResponse:
        if "bearer" in request.headers.get("Authorization", "").lower() and Hold.objects.exists():
            why = "Cairn was restored from a backup. No token works until the practice's lead has checked it."
            return JsonResponse({"detail": why}, status=503, headers={"Retry-After": "3600"})
        return view(request)

    return respond


def local_time(view: View) -> View:
    """Members see times in their own zone, and staff in the practice's. Reads are remembered from here in."""

    def respond(request: HttpRequest) -> HttpResponse:
        request.user = get_user(request)  # a page reads it hundreds of times, and its lazy stand-in is slow
        member = member_of(request.user)
        with timezone.override(member.zone if member else None), remembering():
            return view(request)

    return respond


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if "HX-Request" in request.headers:  # or htmx would put the whole sign-in page into a panel
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)


class ShowRefusals(MiddlewareMixin):
    """A service's refusal that no form has taken becomes a page that says why."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, WouldEnd):
            again = [
                (name, value)
                for name, values in request.POST.lists()
                for value in values
                if name not in ("csrfmiddlewaretoken", "confirmed")
            ]
            return render(request, "would_end.html", {"ending": exception, "again": again})
        if isinstance(exception, Refused):
            return render(request, "refused.html", {"reason": exception}, status=409)
        return None
