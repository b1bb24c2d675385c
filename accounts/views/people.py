"""The lead's pages. They hold names and roles, never health data."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_lead
from accounts.models import Invitation, Member, User
from accounts.refusal import Refused
from accounts.selectors import called, coaches, staff_past_and_present, working_invitations
from accounts.services import members
from accounts.services.staff import close_login, reopen_login, set_roles

PER_PAGE = 50


def people(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    staff = staff_past_and_present().select_related("member").annotate(load=Count("coached"))
    search, archived = request.GET.get("q", "").replace("\0", "").strip(), "archived" in request.GET
    # A search looks among the archived too, since the lead may not know that they have left.
    listed = Member.objects.all() if search else Member.objects.filter(archived_at__isnull=not archived)
    works = Exists(working_invitations().filter(pk=OuterRef("pk")))
    invitations = Invitation.objects.exclude(email="").annotate(works=works).order_by("expires_at", "pk")
    if search:
        addressed = Q(handle__icontains=search) | Q(user__email__icontains=search)
        addressed |= Q(owner_email__icontains=search)
        listed = listed.filter(called(search, among=listed) | addressed)
        invitations = invitations.filter(Q(name__icontains=search) | Q(email__icontains=search))
    page = Paginator(listed.values_list("pk", flat=True), PER_PAGE).get_page(request.GET.get("page"))
    shown = Member.objects.filter(pk__in=list(page)).select_related("user", "consent")
    invited = Exists(Invitation.objects.filter(member=OuterRef("pk")))
    context = {
        "staff": staff.order_by("-is_active", "name"),
        "coaches": list(coaches()),
        "page": page,
        "members": shown.annotate(invited=invited).prefetch_related("claims__given_by"),
        "search": search,
        "archived": archived and not search,
        "archived_count": Member.objects.exclude(archived_at=None).count(),
        "invitations": Paginator(invitations, PER_PAGE).page(1),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def roles(request: HttpRequest, pk: int) -> HttpResponse:
    as_lead(request)
    user = get_object_or_404(User, pk=pk)
    set_roles(user=user, is_lead="is_lead" in request.POST, is_coach="is_coach" in request.POST)
    messages.success(request, f"{user}'s roles are saved.")
    return redirect("home" if user == request.user else "people")


@require_POST
def staff_login(request: HttpRequest, pk: int) -> HttpResponse:
    lead, user = as_lead(request), get_object_or_404(staff_past_and_present(), pk=pk)
    if user == lead:
        raise Refused("Ask another lead to close your login.")
    if "reopen" in request.POST:
        reopen_login(user=user)
        messages.success(request, f"{user}'s login is open. They need a role, and to reset their password.")
    else:
        close_login(user=user)
        messages.success(request, f"{user}'s login is closed.")
    return redirect("people")


@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    as_lead(request)
    member = get_object_or_404(Member, pk=pk)
    if "restore" in request.POST:
        members.restore(member=member)
        messages.success(request, f"{member} is back. Assign them a coach.")
    else:
        members.archive(member=member)
        messages.success(request, f"{member} is archived, and keeps their own data.")
    return redirect("people")
