from django.urls import path

from coaching.good_nights import views

urlpatterns = [
    path("good-nights/<int:member_id>/", views.good_nights, name="good_nights"),
    path("good-nights/<int:member_id>/hide/", views.hide, name="hide_scores"),
    path("good-nights/mine/", views.define, name="define_good_night"),
]
