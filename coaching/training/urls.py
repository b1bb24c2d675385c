from django.urls import path

from coaching.training import views

urlpatterns = [
    path("training/<int:member_id>/", views.training, name="training"),
    path("me/effort/", views.effort, name="effort"),
]
