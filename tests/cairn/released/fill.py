"""A small made-up practice. `make.sh` runs this in the released code, so these are that code's modules."""

# isort: skip_file
import json
import os
from datetime import timedelta
from pathlib import Path

import numpy as np
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.auth.hashers import make_password
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.services.invitations import invite
from cairn.demo import advice, caseload, people, routines, trials
from cairn.demo.bedroom import add_bedroom
from cairn.demo.connections import add_connections
from cairn.demo.messages import add_messages
from cairn.demo.my_day import add_diarists
from coaching.services.estimates import define_good_night
from devices.connections.tokens import issue_coach_token, issue_token
from devices.services.imports import correct_day
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice

PASSWORD = "a long walk uphill"
OUT = Path(os.environ["OUT"])


def visitor(user):
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client


people.NAMES, advice.ADVISED = people.NAMES[:4], 3
routines.HABITS, routines.DAYS = {0: routines.HABITS[0]}, 35
practice, random = people.add_people(make_password(PASSWORD)), np.random.default_rng(1)
amara, ben, carla, _ = practice.members
today = timezone.localdate()

define_good_night(
    member=amara,
    least_asleep_minutes=420,
    quality_over_pct=60,
    guess_in_ten=5,
    guess_nights=10,
    goal_in_week=5,
)
caseload.add_caseload(practice)
routines.add_routines(practice)
add_connections(practice)
add_diarists(practice)
correct_day(member=amara, day=today - timedelta(50), values={"steps": 4321})
ben.exclusions.create(date=today - timedelta(60))
ben.pauses.create(reason="travel", first=today - timedelta(70), last=today - timedelta(65))
accept_catalogue(lead=practice.lead)
trials._follow_up(amara, keeps_to_it=True, random=random)
trials.share_follow_up(follow_up=amara.follow_ups.get(), coach=amara.coach)
trials._experiment(amara, began=6, random=random)
trials._experiment(carla, began=86, random=random)
assert not mine_practice().failed
advice.give_advice(practice)
add_bedroom(practice)
add_messages(practice)
invite(by=practice.lead, role="coach", name="New Coach", email="new@demo.example")
TOTP.activate(ben.user, generate_totp_secret())

for path in (reverse("members"), reverse("queue"), reverse("member", args=[amara.pk])):
    assert visitor(amara.coach).get(path).status_code == 200  # fills the access log and the ranking cache
unread = SimpleUploadedFile("steps.csv", b"date,steps\n2020-02-03,7654\n")
visitor(carla.user).post(reverse("upload", args=[carla.pk]), {"files": unread})

(OUT / "download.zip").write_bytes(visitor(amara.user).get(reverse("download")).getvalue())
tokens = {
    "member": issue_token(member=amara, scope="read"),
    "coach": issue_coach_token(coach=amara.coach, scope="read"),
}
(OUT / "tokens.json").write_text(json.dumps(tokens, indent=2) + "\n")
