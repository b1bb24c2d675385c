from django.urls import path

from coaching.today.views import my_data, today

urlpatterns = [
    path("me/", today.today, name="today"),
    path("me/data/", my_data.summary, name="my_data"),
    path("members/<int:member_id>/days/", my_data.days, name="days"),
    path("members/<int:member_id>/days/<date:day>/", my_data.day, name="day"),
]
