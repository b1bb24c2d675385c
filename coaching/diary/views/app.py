"""The installable app. All but `offline_forms` is the same for everyone, and holds no health data."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone

from accounts.access import as_member
from coaching.diary.forms.check_in import CheckInForm
from coaching.diary.nights import latest_night
from coaching.diary.selectors import questions_ahead
from devices.clocks import ONE_DAY


@login_not_required
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"cairn/icons/{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {
        "name": "Cairn",
        "start_url": reverse("home"),
        "scope": "/",
        "display": "standalone",
        "icons": icons,
    }
    colours = {"background_color": "#f6f4ee", "theme_color": "#1c6a5c"}
    return JsonResponse(app | colours, content_type="application/manifest+json")


@login_not_required
def service_worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse(render_to_string("coaching/diary/service-worker.js"), content_type="text/javascript")


@login_not_required
def offline(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, because the browser keeps a copy."""
    return HttpResponse(render_to_string("coaching/diary/offline.html"))


def offline_forms(request: HttpRequest) -> HttpResponse:
    """The member's check-in and log, for that page. The phone keeps them until it is signed out."""
    member = as_member(request)
    night = latest_night(member, timezone.now())
    done = member.check_ins.filter(date=night).exists()
    form = CheckInForm(None, asked=questions_ahead(member, night + ONE_DAY if done else night))
    context = {"member": member, "form": form, "offline": True, "done": night if done else None}
    return HttpResponse(render_to_string("coaching/diary/offline_forms.html", context))
