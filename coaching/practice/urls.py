from django.urls import path

from coaching.practice.views import assignments, overview

urlpatterns = [
    path("practice/", overview.practice, name="practice"),
    path("practice/retry/<slug:job>/", overview.retry, name="retry"),
    path("people/members/<int:pk>/coach/", assignments.assign, name="assign"),
    path("people/staff/<int:pk>/hand-over/", assignments.hand_over, name="hand_over"),
]
