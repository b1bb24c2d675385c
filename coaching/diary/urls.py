from django.urls import path

from coaching.diary.views import app, check_in, cycle, log, roster

urlpatterns = [
    path("me/check-in/", check_in.check_in_settings, name="check_in_settings"),
    path("me/check-in/<date:day>/", check_in.check_in, name="check_in"),
    path("me/log/", log.add, name="log"),
    path("me/log/<int:pk>/", log.entry, name="entry"),
    path("me/cycle/", cycle.cycle, name="cycle"),
    path("me/roster/", roster.roster, name="roster"),
    path("me/roster/<int:pk>/remove/", roster.remove, name="remove_shift"),
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("service-worker.js", app.service_worker, name="service_worker"),
    path("offline/", app.offline, name="offline"),
    path("me/offline/", app.offline_forms, name="offline_forms"),
]
