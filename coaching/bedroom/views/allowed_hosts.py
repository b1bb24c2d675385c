"""The lead's list of hosts on the server's own network where a Home Assistant may be reached."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import as_lead
from coaching.bedroom.forms import AddressForm
from devices.models.home import AllowedHost


@require_http_methods(["GET", "POST"])
def allowed_hosts(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    form = AddressForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        address = form.cleaned_data["address"]
        AllowedHost.objects.get_or_create(host=address.host, port=address.port)
        return redirect("allowed_hosts")
    return render(request, "coaching/bedroom/hosts.html", {"form": form, "hosts": AllowedHost.objects.all()})


@require_POST
def disallow_host(request: HttpRequest, pk: int) -> HttpResponse:
    as_lead(request)
    get_object_or_404(AllowedHost, pk=pk).delete()
    return redirect("allowed_hosts")
