from django.urls import path

from coaching.views import routines, screening

urlpatterns = [
    path("members/<int:member_id>/routine/", routines.routine, name="member_routine"),
    path("members/<int:member_id>/screening/", screening.of_member, name="member_screening"),
    path("me/screening/", screening.choice, name="screening_choice"),
    path("practice/screening/", screening.switch, name="screening_switch"),
]
