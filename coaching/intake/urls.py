from django.urls import path

from coaching.intake import views

urlpatterns = [
    path("me/about/", views.intake, name="intake"),
]
