import io
from datetime import datetime, time, timedelta

import orjson
from django.utils import timezone

from cairn.demo.people import People
from devices.connections.push import APPS, receive_push
from devices.connections.tokens import issue_token
from devices.models.connections import Token


def add_connections(people: People) -> None:
    """The first member's phone has sent a week of weighings. No vendor is set up, so none is contacted."""
    member, app = people.members[0], APPS["health_auto_export"]
    morning = datetime.combine(timezone.localdate(timezone=member.zone), time(7), member.zone)
    known = (
        values.get("weight_kg") for values in member.days.order_by("-date").values_list("values", flat=True)
    )
    usual = next(filter(None, known), 68)
    points = [{"date": str(morning - timedelta(back)), "qty": usual + back % 3 / 10} for back in range(1, 8)]
    body = {"data": {"metrics": [{"name": "weight_body_mass", "units": "kg", "data": points}]}}
    issue_token(member=member, scope=Token.Scope.PUSH, source=app.source)
    member.tokens.update(used_on=morning.date())
    receive_push(member=member, app=app, body=io.BytesIO(orjson.dumps(body)), headers={})
