"""The lead's pages. They hold names and roles, never health data."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_lead
from accounts.models import Invitation, Member, User
from accounts.selectors import coaches
from accounts.services import members
from accounts.services.staff import set_roles


def people(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    staff = User.objects.filter(Q(is_lead=True) | Q(is_coach=True)).annotate(load=Count("coached"))
    search, archived = request.GET.get("q", "").replace("\0", "").strip(), "archived" in request.GET
    named = Q(name__icontains=search) | Q(handle__icontains=search) | Q(user__email__icontains=search)
    listed = Member.objects.filter(named, archived_at__isnull=not archived).select_related("user", "consent")
    listed = listed.prefetch_related("claims__given_by")
    context = {
        "staff": staff.order_by("name"),
        "coaches": list(coaches()),
        "page": Paginator(listed.annotate(invited=Count("invitations")).order_by("name", "pk"), 50).get_page(
            request.GET.get("page")
        ),
        "search": search,
        "archived": archived,
        "archived_count": Member.objects.exclude(archived_at=None).count(),
        "invitations": Invitation.objects.exclude(email="").order_by("expires_at"),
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
