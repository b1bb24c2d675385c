import re
from datetime import date

import time_machine
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from accounts.models import Member
from tests.practice import signed_in


def status(token, at):
    with time_machine.travel(at):
        return Client().get(reverse("api_members"), headers={"Authorization": f"Bearer {token}"}).status_code


@time_machine.travel("2026-07-01 12:00 +0000")
def test_a_token_works_through_its_last_day_on_its_owners_clock(practice):
    Member.objects.update(timezone="Asia/Tokyo")
    whose = ("--member", practice.member.handle, "--scope", "read")
    members = call_command("token", *whose, "--expires", "2026-07-03")
    coach = signed_in(practice.coach)
    page = coach.post(reverse("coach_tokens"), {"expires_on": "2026-07-03"}).text
    coachs = re.search(r"cairn_[\w-]{43}", page)[0]
    assert [status(members, f"2026-07-03 {at} +0000") for at in ("14:59", "15:00")] == [200, 401]
    assert [status(coachs, f"2026-07-{at} +0000") for at in ("03 23:59", "04 00:00")] == [200, 401]
    assert practice.member.tokens.get().used_on == date(2026, 7, 3)
    assert re.search("last used 3 Jul.*works until 3 Jul", coach.get(reverse("coach_tokens")).text)
    for bad in ("2026-06-30", "next week"):
        assert coach.post(reverse("coach_tokens"), {"expires_on": bad}).status_code == 409
    assert practice.coach.coach_tokens.count() == 1
