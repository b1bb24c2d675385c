from datetime import time, timedelta
from uuid import uuid4

from django.utils import timezone

from coaching.diary.services.log import add_entry
from devices.services.roster import add_shifts
from tests.routes import ANYONE, MEMBER, MEMBERS, Route


def routes(practice):
    member, now = practice.member, timezone.now()
    sent = member.recommendations.earliest("pk")
    add_entry(member=member, uid=uuid4(), metric="caffeine_mg", at=now, amount=95)
    add_shifts(member=member, dates=[now.date() + timedelta(9)], starts=time(22), ends=time(6))
    return [
        *(Route(name, MEMBERS) for name in ("today", "my_advice", "my_data", "roster", "offline_forms")),
        *(Route(name, ANYONE) for name in ("manifest", "service_worker", "offline")),
        Route("recommendation", {MEMBER}, (sent.pk,), {"response": "helped"}),
        Route("check_in_settings", MEMBERS, post={"remind": "on"}),
        Route("check_in", MEMBERS, (now.date() - timedelta(3),), {"delete": ""}),
        Route("cycle", MEMBERS, post={"hormonal": "no"}),
        Route("log", MEMBERS, post={"uid": uuid4(), "what": "meal"}),
        Route("entry", {MEMBER}, (member.entries.latest("pk").pk,), {"delete": ""}),
        Route("remove_shift", {MEMBER}, (member.shifts.latest("pk").pk,)),
    ]
