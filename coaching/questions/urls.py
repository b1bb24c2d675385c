from django.urls import path

from coaching.questions import views

urlpatterns = [path("members/<int:member_id>/question/", views.question, name="question")]
