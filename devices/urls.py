from datetime import date

from django.urls import path, re_path, register_converter

from devices.views import connections, days, push, sources, tokens, uploads, vendors


class DateConverter:
    regex = r"(?:19|20)\d\d-\d\d-\d\d"

    def to_python(self, text: str) -> date:
        return date.fromisoformat(text)

    def to_url(self, day: date | str) -> str:
        return str(day)


register_converter(DateConverter, "date")

urlpatterns = [
    path("members/<int:member_id>/upload/", uploads.upload, name="upload"),
    path("imports/<int:pk>/", uploads.import_page, name="import"),
    path("imports/<int:pk>/undo/", uploads.undo, name="undo_import"),
    path("me/days/<date:day>/exclude/", days.exclude, name="exclude_day"),
    path("me/sources/", sources.sources, name="sources"),
    path("me/connections/", connections.connections, name="connections"),
    path("me/connections/tokens/", tokens.new_token, name="new_token"),
    path("me/connections/tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke_token"),
    path("me/connections/<slug:source>/steps/", connections.phone, name="connect_phone"),
    path("me/connections/<slug:source>/connect/", connections.connect, name="connect_vendor"),
    path("me/connections/<slug:source>/callback/", connections.callback, name="vendor_callback"),
    path("me/connections/<slug:source>/sync/", connections.sync_now, name="sync_now"),
    path("me/connections/<slug:source>/disconnect/", connections.disconnect, name="disconnect"),
    path("settings/tokens/", tokens.coach_tokens, name="coach_tokens"),
    path("settings/tokens/<int:pk>/revoke/", tokens.revoke_coach_token, name="revoke_coach_token"),
    path("vendors/", vendors.vendors, name="vendors"),
    # The address is typed on a phone, and a redirect that added the slash would lose the body.
    re_path(r"^api/v1/push/(?P<source>[\w-]+)/?\Z", push.push, name="api_push"),
]
