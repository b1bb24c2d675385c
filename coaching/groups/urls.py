from django.urls import path

from coaching.groups import views

urlpatterns = [
    path("groups/", views.posts, name="group_posts"),
    path("groups/write/", views.write, name="write_to_group"),
    path("groups/<int:pk>/cancel/", views.cancel, name="cancel_group_post"),
]
