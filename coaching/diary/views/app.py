"""The installable app. What is served here is the same for everyone, and holds no health data."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse

from coaching.diary.habits import HABITS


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
    return HttpResponse(render_to_string("coaching/diary/offline.html", {"buttons": HABITS.values()}))
