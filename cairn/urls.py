from django.urls import include, path

from cairn import navigation
from cairn.ops import health

urlpatterns = [
    path("", navigation.home, name="home"),
    path("health/", health.health, name="health"),
    path("", include("accounts.urls")),
    path("", include("devices.urls")),
    path("", include("insights.urls")),
    path("", include("coaching.urls")),
    path("", include("cairn.privacy.urls")),
    path("api/", include("cairn.api.urls")),
]
handler404 = "accounts.api.errors.not_found"
handler500 = "cairn.ops.faults.server_error"
