"""One page for a member's question, which they and their coach both use."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.access import as_user, open_member
from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import coach_of
from coaching.questions import services
from coaching.questions.models import Look
from coaching.questions.selectors import QuestionStanding, options, question_is_withheld, standing_of
from coaching.questions.words import too_early_text
from insights.selectors import findings_for

SUGGESTED = 5


class LookForm(forms.Form):
    text = forms.CharField(label="What they will read", max_length=2000, widget=forms.Textarea({"rows": 5}))


def question(request: HttpRequest, member_id: int) -> HttpResponse:
    member, user = open_member(request, "question", pk=member_id), as_user(request)
    standing, coaching = standing_of(member), coach_of(member) == user
    form = LookForm(request.POST if "send" in request.POST else None, label_suffix="")
    if request.method == "POST" and not form.errors:
        _act(request, member, standing, form)
        return redirect("question", member.pk)
    on_offer = options(member)
    context = {
        "member": member,
        "own": member.user_id == user.pk,
        "coaching": coaching,
        "standing": standing,
        "withheld": question_is_withheld(member),
        "options": on_offer,
        "suggested": [each for each in on_offer if each.fits][:SUGGESTED],
    }
    if standing and coaching:
        asked = standing.question
        form.initial["text"] = too_early_text([(each.nights, each.what) for each in standing.tallies])
        rules = findings_for(user).filter(member=member, facts__lever=asked.lever_key)
        context |= {
            "form": form,
            "due": asked.look_on and asked.look_on <= timezone.localdate(timezone=member.zone),
            "rule": rules.filter(facts__outcome=asked.outcome).first(),
        }
    return render(request, "coaching/questions/question.html", context)


def _act(request: HttpRequest, member: Member, standing: QuestionStanding | None, form: LookForm) -> None:
    posted, user = request.POST, as_user(request)
    if "ask" in posted:
        services.ask(member=member, key=posted["ask"])
    elif not standing or posted.get("question") != str(standing.question.pk):
        raise Refused("That question is no longer open.")
    elif form.is_valid():
        services.send_too_early(member=member, question=standing.question, coach=user, **form.cleaned_data)
        messages.success(request, "Sent.")
    elif "aside" in posted:
        services.put_aside(member=member, question=standing.question)
    elif posted.get("choice") in Look.Choice.values and member.user_id == user.pk:
        services.choose(member=member, question=standing.question, choice=Look.Choice(posted["choice"]))
    else:
        raise Refused("That is not something that you can do with this question.")
