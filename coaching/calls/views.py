from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_coach, open_coached
from accounts.refusal import Refused
from coaching.calls.forms import CallForm
from coaching.calls.services import cancel_call, set_call


@require_POST
def call(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "messages")
    if "cancel" in request.POST:
        cancel_call(member=member, coach=coach)
        messages.success(request, "The call is cancelled.")
        return redirect("member_messages", member.pk)
    form = CallForm(request.POST)
    with timezone.override(member.zone):
        if not form.is_valid():
            raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    set_call(member=member, coach=coach, **form.cleaned_data)
    messages.success(request, f"Saved. {member.name} sees the call on Today and in Messages.")
    return redirect("member_messages", member.pk)
