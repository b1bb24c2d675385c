"""Which source counts where two recorded the same thing."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_member
from accounts.kinds import LABELS, Kind
from devices.selectors import sources_by_kind
from devices.services.days import reorder_sources


def sources(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    by_kind = sources_by_kind(member)
    if request.method != "POST":
        lists = [(kind.name, LABELS[kind], names) for kind, names in by_kind.items() if len(names) > 1]
        return render(request, "devices/sources.html", {"member": member, "lists": lists})
    kind = Kind.__members__.get(request.POST.get("kind", ""))
    raised = request.POST.get("raise", "")
    if not kind or raised not in by_kind[kind][1:]:
        raise Http404
    order = by_kind[kind]
    order.insert(order.index(raised) - 1, order.pop(order.index(raised)))
    reorder_sources(member=member, kind=kind, sources=order)
    messages.success(request, "Your days are rebuilt in the new order.")
    return redirect("sources")
