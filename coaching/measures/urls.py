from django.urls import path

from coaching.measures.views import definitions, member

urlpatterns = [
    path("measures/", definitions.measures, name="measures"),
    path("measures/<int:pk>/", definitions.measure, name="measure"),
    path("members/<int:member_id>/measures/", member.member_measures_page, name="member_measures"),
]
