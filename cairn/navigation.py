"""Where each role can go."""

from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.access import as_user, member_of
from accounts.models import User
from coaching.messages.selectors.conversations import unread_for_coach, unread_for_member
from insights.selectors import acceptance


class Link(NamedTuple):
    label: str
    path: str
    unread: int = 0
    also: tuple[str, ...] = ()  # other paths whose pages belong to it

    def nearness(self, path: str) -> int:
        return max((len(start) for start in (self.path, *self.also) if path.startswith(start)), default=0)


def layout(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    framed = isinstance(user, User) and "HX-Request" not in request.headers
    links = _links(as_user(request)) if framed else []
    near = [link for link in links if link.nearness(request.path)]
    return {
        "navigation": links,
        "here": max(near, key=lambda link: link.nearness(request.path), default=None),
        "email_is_sent": settings.EMAIL_IS_SENT,
        "public_url": settings.PUBLIC_URL,
    }


def home(request: HttpRequest) -> HttpResponse:
    user = as_user(request)
    return redirect("catalogue" if user.is_lead and not acceptance() else _links(user)[0].path)


def _links(user: User) -> list[Link]:
    links = []
    results = ("/follow-ups/", "/experiments/")
    of_a_member = ("/good-nights/", "/recommendations/", "/imports/", "/sleep-schedule/", "/training/")
    if user.is_coach:
        links += [
            Link(
                "Members",
                reverse("members"),
                also=(*results, *of_a_member),
            ),
            Link("Queue", reverse("queue"), also=("/findings/", "/weeks/")),
            Link("Inbox", reverse("inbox"), unread_for_coach(user)),
            Link("Library", reverse("library"), also=("/groups/", reverse("measures"))),
        ]
    if member := member_of(user):
        my_data = (
            *(
                reverse(name, args=[member.pk])
                for name in ("days", "good_nights", "member_routine", "training")
            ),
            *(reverse(name) for name in ("my_advice", "my_results", "sources", "weight")),
            "/good-nights/mine/",
        )
        from_today = (reverse(name, args=[member.pk]) for name in ("goals", "question"))
        links += [
            Link("Today", reverse("today"), also=(*results, *from_today)),
            Link("My data", reverse("my_data"), also=my_data),
            Link("Messages", reverse("conversation"), unread_for_member(member), also=(reverse("my_weeks"),)),
            Link("Add data", reverse("upload", args=[member.pk]), also=(reverse("connections"), "/imports/")),
        ]
    if user.is_lead:
        links += [
            Link(
                "Practice",
                reverse("practice"),
                also=tuple(map(reverse, ("catalogue", "vendors", "urgent_help"))),
            ),
            Link("People", reverse("people")),
        ]
    if user.is_lead and not user.is_coach:  # a coach has them in the Library
        links.append(Link("Measures", reverse("measures")))
    return [
        *links,
        Link("Settings", reverse("settings"), also=("/password/", "/confirm/", reverse("intake"))),
    ]
