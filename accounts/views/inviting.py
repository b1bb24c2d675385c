from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_lead
from accounts.forms.people import InviteForm, InviteManyForm
from accounts.forms.refusals import refusal_as_error
from accounts.invitees import read_invitees
from accounts.models import Invitation
from accounts.refusal import Refused
from accounts.selectors import unclaimed_histories
from accounts.services import invitations


def invite(request: HttpRequest) -> HttpResponse:
    lead = as_lead(request)
    form = InviteForm(request.POST or None, history=request.GET.get("history", ""))
    if form.is_valid():
        with refusal_as_error(form):
            return _show_link(request, invitations.invite(by=lead, **form.cleaned_data))
    return render(request, "accounts/invite.html", {"form": form})


def invite_many(request: HttpRequest) -> HttpResponse:
    lead = as_lead(request)
    form = InviteManyForm(request.POST or None)
    if form.is_valid():
        try:
            invitees = read_invitees(form.cleaned_data["people"])
            sent = invitations.invite_members(by=lead, invitees=invitees, coach=form.cleaned_data["coach"])
        except Refused as refusal:
            form.add_error(None, f"{refusal} Nobody was invited.")
        else:
            return render(request, "accounts/invited_many.html", {"everyone": sent})
    histories = unclaimed_histories().values_list("handle", flat=True)
    return render(request, "accounts/invite_many.html", {"form": form, "histories": histories})


@require_POST
def invitation(request: HttpRequest, pk: int) -> HttpResponse:
    lead = as_lead(request)
    invitation = get_object_or_404(Invitation.objects.exclude(email=""), pk=pk)
    if "cancel" not in request.POST:
        return _show_link(request, invitations.invite_again(by=lead, invitation=invitation))
    invitations.cancel(invitation=invitation)
    messages.success(request, f"The invitation to {invitation.name} no longer works.")
    return redirect("people")


def _show_link(request: HttpRequest, sent: invitations.Sent) -> HttpResponse:
    return render(request, "accounts/invited.html", {"sent": sent})
