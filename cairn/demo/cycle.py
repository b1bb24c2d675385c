"""Priya, who has chosen to have her menstrual cycle allowed for."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from accounts.kinds import EVERYTHING
from accounts.models import Member, User
from accounts.services.members import free_handle, set_consent
from cairn.demo.people import People, import_days
from cairn.demo.simulation.cycles import cycling

NAME, DAYS = "Priya Nair", 182


def add_cycle(people: People) -> None:
    coach = people.coaches[0]
    user = User.objects.create(name=NAME, email="priya@demo.example", password=coach.password)
    member = Member.objects.create(
        handle=free_handle(NAME), name=NAME, user=user, coach=coach, timezone="Europe/London"
    )
    set_consent(member=member, coach=coach, kinds=EVERYTHING, pooling=True, coach_may_upload=False)
    columns = cycling(np.random.default_rng(3), DAYS, swing=1.4).columns
    first = timezone.localdate() - timedelta(DAYS)
    days = {
        first + timedelta(n): {name: float(each[n]) for name, each in columns.items()} for n in range(DAYS)
    }
    import_days(member, days)
