from django.urls import path

from coaching.plan import views

urlpatterns = [
    path("me/plan/", views.plan, name="plan"),
    path("me/plan/choices/", views.choices, name="plan_choices"),
    path("me/plan/<int:pk>/skip/", views.skip, name="skip_step"),
]
