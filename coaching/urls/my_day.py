from django.urls import path

from coaching.views.my_day import app, check_in, log, my_data, recommendations, roster, today

urlpatterns = [
    path("me/", today.today, name="today"),
    path("me/recommendations/", recommendations.advice, name="my_advice"),
    path("me/recommendations/<int:pk>/", recommendations.recommendation, name="recommendation"),
    path("me/check-in/", check_in.check_in_settings, name="check_in_settings"),
    path("me/check-in/<date:day>/", check_in.check_in, name="check_in"),
    path("me/log/", log.add, name="log"),
    path("me/log/<int:pk>/", log.entry, name="entry"),
    path("me/roster/", roster.roster, name="roster"),
    path("me/roster/<int:pk>/remove/", roster.remove, name="remove_shift"),
    path("me/data/", my_data.summary, name="my_data"),
    path("members/<int:member_id>/days/", my_data.days, name="days"),
    path("members/<int:member_id>/days/<date:day>/", my_data.day, name="day"),
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("service-worker.js", app.service_worker, name="service_worker"),
    path("offline/", app.offline, name="offline"),
]
