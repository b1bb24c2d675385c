"""Kinds of day, for the member and their coach."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import as_user, open_member
from accounts.kinds import Kind
from accounts.selectors import coach_of, kinds_shown
from coaching.routines.selectors.calendar import routine_calendar
from coaching.routines.selectors.screening import approval, has_opted_in
from insights.methods.routines.kinds import FEWEST_DAYS


def routine(request: HttpRequest, member_id: int) -> HttpResponse:
    viewer, member = as_user(request), open_member(request, "routine", pk=member_id)
    shared = Kind.ACTIVITY in kinds_shown(member=member, to=viewer)
    context = {
        "member": member,
        "own": member.user_id == viewer.pk,
        "coach": coach_of(member),
        "shared": shared,
        "calendar": routine_calendar(member) if shared else None,
        "fewest_days": FEWEST_DAYS,
        "screening_on": bool(approval()),
        "opted_in": has_opted_in(member),
    }
    return render(request, "coaching/routines/routine.html", context)
