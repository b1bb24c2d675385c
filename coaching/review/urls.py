from django.urls import path

from coaching.review.views import findings_tab, queue

urlpatterns = [
    path("members/<int:member_id>/findings/", findings_tab.findings, name="member_findings"),
    path("reviews/<int:pk>/undo/", findings_tab.undo_rejection, name="undo_rejection"),
    path("queue/", queue.queue, name="queue"),
    path("findings/<int:pk>/", queue.finding, name="finding"),
]
