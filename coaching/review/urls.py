from django.urls import path

from coaching.review.views import findings_tab, queue

urlpatterns = [
    path("members/<int:member_id>/findings/", findings_tab.findings, name="member_findings"),
    path("queue/", queue.queue, name="queue"),
    path("findings/<int:pk>/", queue.finding, name="finding"),
]
