"""Where the lead enters the practice's keys at each vendor."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.access import as_lead
from devices.connections.oauth import callback_url
from devices.connections.vendors import VENDORS, set_keys
from devices.forms import KeysForm
from devices.models.connections import Connection, VendorKeys
from devices.views.connections import vendor_named


@require_http_methods(["GET", "POST"])
def vendors(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    ids = dict(VendorKeys.objects.values_list("source", "client_id"))
    shown = {source: KeysForm(prefix=source, initial={"client_id": ids.get(source)}) for source in VENDORS}
    if request.method == "POST":
        vendor = vendor_named(request.POST.get("source", ""))
        form = shown[vendor.source] = KeysForm(request.POST, prefix=vendor.source)
        if "remove" in request.POST:
            VendorKeys.objects.filter(source=vendor.source).delete()
            messages.success(request, f"The keys are removed, and Cairn no longer contacts {vendor.label}.")
            return redirect("vendors")
        if form.is_valid():
            set_keys(vendor=vendor, **form.cleaned_data)
            messages.success(request, f"Members can now connect {vendor.label}.")
            return redirect("vendors")
    cards = [
        {
            "vendor": vendor,
            "form": shown[source],
            "set_up": source in ids,
            "callback": callback_url(vendor),
            "members": Connection.objects.filter(source=source, state=Connection.State.ON).count(),
            "steps": f"devices/connections/keys_{source}.html",
        }
        for source, vendor in VENDORS.items()
    ]
    return render(request, "devices/connections/vendors.html", {"cards": cards})
