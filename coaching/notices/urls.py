from django.urls import path

from coaching.notices import views

urlpatterns = [
    path("settings/notifications/", views.notifications, name="notifications"),
    path("settings/notifications/push/", views.push_subscription, name="push_subscription"),
    path("sign-out/", views.sign_out, name="account_logout"),
    path("unsubscribe/<str:token>/", views.unsubscribe, name="unsubscribe"),
]
