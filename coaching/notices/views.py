"""How someone wants to be told, and the link that stops emails without signing in."""

from datetime import timedelta

from allauth.account import views as allauth
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts.access import as_user
from accounts.refusal import Refused
from accounts.storage_faults import skipped_if_full
from coaching.notices.channels import email, push
from coaching.notices.forms import QuietHoursForm, SubscriptionForm
from coaching.notices.models import PushSubscription
from coaching.notices.purposes import PURPOSES, Channel
from coaching.notices.quiet_hours import QuietHours
from coaching.notices.services.choices import save_choices, stop_emails, subscribe

BROWSER = "push"  # a cookie that names this browser's subscription, which outlives any one session
BROWSER_AGE = timedelta(days=400)  # the longest that browsers allow


def notifications(request: HttpRequest) -> HttpResponse:
    user = as_user(request)
    quiet = QuietHours.of(user)
    listed = {
        name: purpose
        for name, purpose in PURPOSES.items()
        if (purpose.members and quiet.member) or (purpose.coaches and user.is_coach)
    }
    choices = quiet.choices
    form = QuietHoursForm(request.POST or None, instance=choices)
    if form.is_bound:
        choices.email_off = sorted(listed.keys() - request.POST.getlist(Channel.EMAIL))
        choices.push_off = sorted(listed.keys() - request.POST.getlist(Channel.PUSH))
    if form.is_valid():
        save_choices(choices=form.instance)
        messages.success(request, "Saved.")
        return redirect("notifications")
    rows = [
        (name, purpose, [(way, way in purpose.channels, choices.allows(name, way)) for way in Channel])
        for name, purpose in listed.items()
    ]
    browsers = list(user.push_subscriptions.values_list("endpoint", flat=True))
    context = {"form": form, "rows": rows, "quiet": quiet, "key": push.public_key(), "browsers": browsers}
    return render(request, "coaching/notices/notifications.html", context)


@require_POST
def push_subscription(request: HttpRequest) -> HttpResponse:
    user, form = as_user(request), SubscriptionForm(request.POST)
    if request.POST.get("do") == "forget_all":
        user.push_subscriptions.all().delete()
        messages.success(request, "Push is off on all your devices.")
        return redirect("notifications")
    if not form.is_valid():
        return JsonResponse({"detail": "The browser gave a subscription that Cairn cannot use."}, status=400)
    if request.POST.get("do") == "forget":
        user.push_subscriptions.filter(endpoint=form.cleaned_data["endpoint"]).delete()
        return HttpResponse(status=204)
    try:
        browser = subscribe(user=user, **form.cleaned_data)
    except Refused as refusal:
        return JsonResponse({"detail": str(refusal)}, status=400)
    response = HttpResponse(status=204)
    response.set_signed_cookie(
        BROWSER,
        str(browser.pk),
        max_age=BROWSER_AGE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


@login_not_required
def sign_out(request: HttpRequest) -> HttpResponse:
    """Whoever uses this browser next must not be shown the last person's notifications."""
    if request.method == "POST":
        with skipped_if_full("the end of a browser's notifications"):
            PushSubscription.objects.filter(pk=request.get_signed_cookie(BROWSER, default="0")).delete()
    response: HttpResponse = allauth.logout(request)
    return response


@csrf_exempt  # a mail provider posts here (RFC 8058), and the signed address is the proof
@login_not_required
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, because mail scanners open every link."""
    if not (signed := email.read_token(token)):
        return render(request, "coaching/notices/unsubscribe.html", status=404)
    user, purpose = signed
    done, everything = request.method == "POST", "everything" in request.POST
    if done:
        stop_emails(user=user, purposes=list(PURPOSES) if everything else [purpose])
    context = {"purpose": PURPOSES[purpose], "done": done, "everything": everything, "coach": user.is_coach}
    return render(request, "coaching/notices/unsubscribe.html", context)
