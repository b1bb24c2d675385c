"""A coach's view of one member's habits."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_coach, open_coached
from accounts.endings import asking_before_ending
from accounts.refusal import Refused
from accounts.selectors import kinds_shown
from devices.metrics import is_tag
from devices.selectors import recent_table
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.tags import objection
from insights.methods.together import travel_together
from insights.models import TagLever
from insights.services.catalogue import set_tag_lever


def habits(request: HttpRequest, member_id: int) -> HttpResponse:
    coach = as_coach(request)
    member = open_coached(request, member_id, "habits")
    table = recent_table(member, kinds=kinds_shown(member=member, to=coach))
    own_tags = [name for name in table.columns if is_tag(name) and name not in LEVERS_BY_KEY]
    tag, healthy = request.POST.get("tag"), request.POST.get("healthy", "")
    if tag in own_tags and healthy in ("-1", "0", "1"):
        if healthy == "1" and "harmless" not in request.POST:  # no list of words can know every such name
            raise Refused(
                "Cairn never advises more alcohol, caffeine, nicotine, drugs or medicine. "
                "To make more of a tag the healthy way, tick that it is none of these."
            )
        with asking_before_ending(request, member, back=request.path):
            set_tag_lever(member=member, coach=coach, tag=tag, healthy=int(healthy))
        messages.success(request, "Saved. Any rule that follows from it will come to your queue.")
        return redirect("habits", member.pk)
    chosen = dict(member.tag_levers.values_list("tag", "healthy"))
    context = {
        "member": member,
        "together": travel_together(table),
        "tags": [(tag, int((table.columns[tag] == 1).sum()), chosen.get(tag, 0)) for tag in own_tags],
        "never": {tag for tag in own_tags if objection(tag, 1) and objection(tag, -1)},
        "directions": [(0, "Give no advice on it"), *TagLever.Healthy.choices],
    }
    return render(request, "insights/habits.html", context)
