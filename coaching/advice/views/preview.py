from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from coaching.advice.forms.sending import AdviceDraft, SendingForm


def preview(request: HttpRequest, form: SendingForm, draft: AdviceDraft) -> HttpResponse:
    """A form that sends advice is also posted with `?preview` as it is filled in, which sends nothing."""
    return render(request, "coaching/advice/preview.html", {"preview": form.stated(draft)["preview"]})
