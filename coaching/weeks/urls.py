from django.urls import path

from coaching.weeks.views import coach, member

urlpatterns = [
    path("weeks/", coach.weeks, name="weeks"),
    path("weeks/<int:pk>/", coach.week, name="week"),
    path("members/<int:member_id>/weeks/", coach.member_weeks, name="member_weeks"),
    path("me/weeks/", member.my_week, name="my_weeks"),
    path("me/weeks/<int:pk>/", member.my_week, name="my_week"),
]
