from django.urls import path

from coaching.caseload.views import member, members

urlpatterns = [
    path("members/", members.members, name="members"),
    path("members/<int:member_id>/seen/", members.seen, name="seen"),
    path("members/<int:member_id>/", member.overview, name="member"),
    path("members/<int:member_id>/trends/", member.member_trends, name="member_trends"),
    path("members/<int:member_id>/report/", member.report, name="member_report"),
    path("members/<int:member_id>/notes/<int:pk>/delete/", member.delete_note, name="delete_note"),
]
