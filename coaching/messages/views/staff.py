"""The coach's inbox, and what the lead tells members about urgent help."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_coach, as_lead, log_access
from coaching.messages.forms import ReplyHoursForm, UrgentHelpForm
from coaching.messages.models import ReplyHours
from coaching.messages.selectors import conversations as selectors
from coaching.worries import selectors as worries
from coaching.worries.models import UrgentHelp

PAGE = 50
OTHERS = 200  # members to start a conversation with; past these, the list of members has a search


def inbox(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    hours = ReplyHours(coach=coach, text=selectors.reply_hours(coach))
    form = ReplyHoursForm(request.POST or None, instance=hours)
    if form.is_valid():
        form.save()
        messages.success(request, "Your reply hours are saved.")
        return redirect("inbox")
    page = Paginator(selectors.conversations(coach), PAGE).get_page(request.GET.get("page"))
    rows, others = selectors.inbox_rows(list(page)), list(selectors.never_written(coach)[: OTHERS + 1])
    log_access(viewer=coach, members=[row.latest.member for row in rows], what="messages")
    context = {"page": page, "rows": rows, "form": form, "others": others[:OTHERS], "more": others[OTHERS:]}
    return render(request, "coaching/messages/inbox.html", context)


def urgent_help(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    form = UrgentHelpForm(request.POST or None, instance=UrgentHelp(pk=1, text=worries.urgent_help()))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Members see this wherever they write to their coach.")
        return redirect("urgent_help")
    return render(request, "coaching/messages/urgent_help.html", {"form": form})
