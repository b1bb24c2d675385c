from django.urls import path

from coaching.calls import views

urlpatterns = [path("members/<int:member_id>/call/", views.call, name="call")]
