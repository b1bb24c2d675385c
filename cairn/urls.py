from django.urls import include, path

from cairn import manual, navigation
from cairn.addresses import remember_addresses
from cairn.ops import health, views

urlpatterns = [
    path("", navigation.home, name="home"),
    path("health/", health.health, name="health"),
    path("help/<path:name>", manual.manual, name="manual"),
    path("practice/test/<slug:name>/", views.test_set_up, name="test_set_up"),
    path("practice/confirm-restore/", views.confirm_restore, name="confirm_restore"),
    path("", include("accounts.urls")),
    path("", include("devices.urls")),
    path("", include("insights.urls")),
    path("", include("coaching.urls")),
    path("", include("cairn.privacy.urls")),
    path("api/", include("cairn.api.urls")),
]
handler404 = "accounts.api.errors.not_found"
handler500 = "cairn.ops.faults.server_error"
remember_addresses()
