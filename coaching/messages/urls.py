from django.urls import path

from coaching.messages.views import conversations, staff

urlpatterns = [
    path("me/messages/", conversations.conversation, name="conversation"),
    path("members/<int:member_id>/messages/", conversations.member_messages, name="member_messages"),
    path("recommendations/<int:pk>/messages/", conversations.thread, name="thread"),
    path("inbox/", staff.inbox, name="inbox"),
    path("people/urgent-help/", staff.urgent_help, name="urgent_help"),
]
