from itertools import pairwise

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.access import as_member
from accounts.forms.refusals import refusal_as_error
from accounts.kinds import Kind
from coaching.diary.forms.cycle import ContraceptionForm, PeriodDaysForm
from coaching.diary.services.cycle import add_period, answer_contraception, remove_period
from devices.cycle import periods
from devices.selectors.cycle import cycle_record

LISTED = 13


def cycle(request: HttpRequest) -> HttpResponse:
    member, sent = as_member(request), request.POST
    record = cycle_record(member)
    recorded = periods(record.period_days)
    hormonal = bool(record.is_hormonal(np.array([timezone.localdate().toordinal()]))[0])
    adding = PeriodDaysForm(sent if "first" in sent else None)
    answering = ContraceptionForm(
        sent if sent.keys() & {"hormonal", "since"} else None,
        initial={"hormonal": "yes" if hormonal else "no"} if record.contraception else {},
    )
    if "remove" in sent:
        for first, last in recorded:
            if first.isoformat() == sent["remove"]:
                remove_period(member=member, first=first, last=last)
        return redirect("cycle")
    for form, save in ((adding, add_period), (answering, answer_contraception)):
        if form.is_valid():
            with refusal_as_error(form):
                save(member=member, **form.cleaned_data)
                messages.success(request, "Saved.")
                return redirect("cycle")
    starts = [first for first, _ in recorded]
    lengths = [(later - earlier).days for earlier, later in pairwise(starts)]
    context = {
        "member": member,
        "chosen": Kind.CYCLE in member.analysed_kinds,
        "hormonal": hormonal,
        "periods": list(zip(recorded, [*lengths, None], strict=False))[::-1][:LISTED],
        "adding": adding,
        "answering": answering,
    }
    return render(request, "coaching/diary/cycle.html", context)
