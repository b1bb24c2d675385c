from django.urls import path

from coaching.goals import views

urlpatterns = [
    path("members/<int:member_id>/goals/", views.add, name="goals"),
    path("members/<int:member_id>/goals/number/", views.number, name="new_goal_number"),
    path("members/<int:member_id>/goals/<int:pk>/number/", views.number, name="goal_number"),
    path("members/<int:member_id>/goals/<int:pk>/", views.change, name="goal"),
]
