from django.urls import path

from coaching.advice.views import coach, library, member

urlpatterns = [
    path("members/<int:member_id>/advice/", coach.advice, name="member_advice"),
    path("me/recommendations/", member.advice, name="my_advice"),
    path("me/recommendations/<int:pk>/", member.recommendation, name="recommendation"),
    path("recommendations/<int:pk>/reconsider/", coach.reconsider, name="reconsider"),
    path("members/<int:member_id>/advise/", coach.write, name="write_advice"),
    path("members/<int:member_id>/restrictions/", coach.restrictions, name="restrictions"),
    path("library/", library.library, name="library"),
    path("library/<int:pk>/", library.library, name="saved_advice"),
    path("recommendations/<int:pk>/save/", library.save_to_library, name="save_to_library"),
]
