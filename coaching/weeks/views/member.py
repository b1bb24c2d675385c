"""The weekly reviews that the gate has released to a member, and their answer."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import as_member
from accounts.forms.refusals import refusal_as_error
from coaching.advice.gate import released_weeks
from coaching.advice.selectors.restrictions import named_by
from coaching.weeks.forms import AnswerForm
from coaching.weeks.models import WeeklyReview
from coaching.weeks.services import answer_week, mark_week_read
from coaching.worries.services import offer_help
from devices.selectors.schedule import open_schedule
from insights.catalogue.topics import SET_BY_A_SCHEDULE


def my_week(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Without `pk`, the latest."""
    member = as_member(request)
    reviews, form = released_weeks(member), AnswerForm(request.POST or None)
    review = get_object_or_404(reviews, pk=pk) if pk is not None else reviews.first()
    offer_help(request, "line")
    if review:
        mark_week_read(review)
    if review and pk is not None and form.is_valid():
        with refusal_as_error(form):
            answer_week(review=review, **form.cleaned_data)
            messages.success(request, "Thank you. Your coach has your answer.")
            return redirect("my_week", pk)
    context = {
        "member": member,
        "review": review,
        "schedule": review and named_by(review.action, SET_BY_A_SCHEDULE) and open_schedule(member),
        "form": form,
        "answers": WeeklyReview.Answer.choices,
        "others": [each for each in reviews.defer("text") if each != review],
    }
    return render(request, "coaching/weeks/mine.html", context)
