"""A conversation, from either end."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import as_coach, as_member, as_user, open_coached, open_member
from accounts.forms.refusals import refusal_as_error
from accounts.selectors import coached_by
from coaching.advice.models import Recommendation
from coaching.messages.forms import LastSeenForm, MessageForm
from coaching.messages.selectors.conversations import Side, unanswered
from coaching.messages.selectors.threads import thread_of
from coaching.messages.services import conversation_path, read_messages, send_message, settle


def conversation(request: HttpRequest) -> HttpResponse:
    return _page(request, Side(as_member(request)), "coaching/messages/conversation.html")


def member_messages(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "messages")
    waiting = unanswered(coach).exclude(member=member)[:1]
    longest = coached_by(coach).filter(pk__in=[pk for pk, _ in waiting]).first()
    return _page(request, Side(member, coach), "coaching/messages/member.html", next_waiting=longest)


def thread(request: HttpRequest, pk: int) -> HttpResponse:
    """The messages under one recommendation."""
    side = Side.of(open_member(request, "messages", recommendations=pk), as_user(request))
    under = get_object_or_404(side.recommendations(), pk=pk)
    if request.POST.get("do") == "read":
        read_messages(side=side, under=under, seen=_seen(request))
        return HttpResponse(status=204)
    form, in_place = None, "HX-Request" in request.headers
    if request.method == "POST" and not (form := _act(request, side, under)) and not in_place:
        return redirect(conversation_path(side))
    context = {"thread": thread_of(side, under), "form": form, "back": conversation_path(side)}
    return render(request, f"coaching/messages/{'thread' if in_place else 'about'}.html", context)


def _page(request: HttpRequest, side: Side, template: str, **context: object) -> HttpResponse:
    form = None
    if request.method == "POST" and not (form := _act(request, side)):
        return redirect(conversation_path(side) + "#write")
    shown = thread_of(side, whole="all" in request.GET)
    read_messages(side=side, seen=shown.seen)
    return render(request, template, {"member": side.member, "thread": shown, "form": form, **context})


def _act(request: HttpRequest, side: Side, under: Recommendation | None = None) -> MessageForm | None:
    """Returns the form if the message was not sent, so that its words are not lost."""
    if side.coach and request.POST.get("do") == "settle":
        settle(side=side, under=under, seen=_seen(request))
        return None
    form = MessageForm(request.POST)
    if form.is_valid():
        with refusal_as_error(form, "text"):
            send_message(side=side, text=form.cleaned_data["text"], under=under, seen=_seen(request))
    return form if form.errors else None


def _seen(request: HttpRequest) -> int:
    form = LastSeenForm(request.POST)
    return form.cleaned_data["seen"] if form.is_valid() else 0
