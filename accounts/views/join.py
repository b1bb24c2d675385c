from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_user
from accounts.forms.login import LoginForm
from accounts.forms.settings import ConsentForm, PreferencesForm
from accounts.models import User
from accounts.services.invitations import accept, invitation_for
from accounts.services.logins import recall_address


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitation_for(token)
    if not invitation:
        return render(request, "accounts/invitation_gone.html", status=404)
    recall_address(invitation.email)  # or they would get a second login
    # A link adds a role to an existing login only for whoever can sign in to it.
    known = User.objects.filter(email=invitation.email).first()
    if known and known != request.user:
        if request.user.is_authenticated:
            return render(request, "accounts/invitation_gone.html", {"for_another": True}, status=404)
        return redirect_to_login(request.path)

    posted = request.POST if request.method == "POST" else None
    account = preferences = consent = None
    if not known:
        account = LoginForm(posted, initial={"name": invitation.name, "email": invitation.email})
        account.fields["email"].disabled = bool(invitation.email)
    if member := invitation.member:
        preferences = PreferencesForm(posted, initial={"timezone": member.timezone.replace("UTC", "")})
        consent = ConsentForm(posted, member=member)

    forms = [form for form in (account, preferences, consent) if form]
    if posted is None or not all(form.is_valid() for form in forms):
        return render(request, "accounts/join.html", {"invitation": invitation, "forms": forms})

    user = account.new_user() if account else as_user(request)
    if not invitation.email:
        user.is_coach = "also_coach" in posted
    with transaction.atomic():
        accept(invitation=invitation, user=user)
        if member and preferences and consent:
            preferences.save(member)
            consent.save(member)
    login(request, user)
    return redirect("intake" if member else "home")
