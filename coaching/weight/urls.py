from django.urls import path

from coaching.weight import views

urlpatterns = [path("me/weight/", views.weight, name="weight")]
