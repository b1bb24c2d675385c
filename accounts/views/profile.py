"""One's own name and email address."""

from allauth.account.decorators import reauthentication_required
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_user
from accounts.forms.login import NameForm, NewEmailForm
from accounts.services import logins


def profile(request: HttpRequest) -> HttpResponse:
    user = as_user(request)
    form = NameForm(request.POST or None, initial={"name": user.name})
    if form.is_valid():
        logins.rename(user=user, name=form.cleaned_data["name"])
        messages.success(request, "Your name is saved.")
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})


@reauthentication_required  # type: ignore[untyped-decorator]
def change_email(request: HttpRequest) -> HttpResponse:
    user = as_user(request)
    form = NewEmailForm(request.POST or None, current=user.email)
    if form.is_valid():
        email = form.cleaned_data["email"]
        if not ratelimit.consume(request, action="manage_email"):
            form.add_error(None, "You have asked for several links. Use one of them, or try again later.")
        elif logins.ask_to_change_email(user=user, email=email):
            messages.success(request, f"To finish, open the link that is on its way to {email}.")
            return redirect("profile")
        elif settings.EMAIL_IS_SENT:
            form.add_error(None, "The mail server did not take the email. Check the address, and try again.")
        else:
            messages.warning(request, "This Cairn sends no email. Ask whoever runs the server for your link.")
            return redirect("profile")
    return render(request, "accounts/change_email.html", {"form": form})


def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners open links too."""
    user = as_user(request)
    email = logins.email_in(token, user=user)
    if request.method != "POST" or not (email or request.POST.get("email") == user.email):
        return render(request, "accounts/confirm_email.html", {"email": email})
    if email:  # or it was pressed twice
        logins.change_email(user=user, email=email)
    messages.success(request, f"You now sign in as {email or user.email}.")
    return redirect("profile")
