from django.urls import path

from coaching.routines.views import calendar, screening

urlpatterns = [
    path("members/<int:member_id>/routine/", calendar.routine, name="member_routine"),
    path("members/<int:member_id>/screening/", screening.of_member, name="member_screening"),
    path("me/screening/", screening.choice, name="screening_choice"),
    path("practice/screening/", screening.switch, name="screening_switch"),
]
