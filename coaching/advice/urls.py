from django.urls import path

from coaching.advice.views import coach, member

urlpatterns = [
    path("members/<int:member_id>/advice/", coach.advice, name="member_advice"),
    path("me/recommendations/", member.advice, name="my_advice"),
    path("me/recommendations/<int:pk>/", member.recommendation, name="recommendation"),
    path("recommendations/<int:pk>/reconsider/", coach.reconsider, name="reconsider"),
    path("members/<int:member_id>/advise/", coach.write, name="write_advice"),
    path("members/<int:member_id>/restrictions/", coach.restrictions, name="restrictions"),
]
