from django.urls import path

from coaching.schedules import views

urlpatterns = [
    path("sleep-schedule/<int:member_id>/", views.page, name="sleep_schedule"),
    path("members/<int:member_id>/sleep-schedule/", views.change, name="change_sleep_schedule"),
    path("me/sleep-schedule/", views.answer, name="answer_sleep_schedule"),
]
