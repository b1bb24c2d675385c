"""Use the upgraded practice as its people and workers would. It runs in a process of the current code."""

import json
from datetime import date
from pathlib import Path

from django.test import Client
from django.urls import reverse

from accounts.models import Member
from devices.connections.sealing import unseal
from devices.services.days import catch_up_days
from devices.services.uploads import read_uploads
from insights.services.mining import mine_practice

TOKENS = json.loads(Path(__file__).with_name("tokens.json").read_text())
COACH_PAGES = ("members", "queue", "inbox")
TABS = ("member", "member_trends", "member_findings", "member_advice", "member_results", "member_messages")
MEMBER_PAGES = ("today", "my_advice", "my_data", "my_results", "conversation", "roster")
MEMBER_SETTINGS = ("settings", "plan_choices", "sources", "connections", "bedroom", "privacy", "download")


def sign_in(name):
    client = Client(SERVER_NAME="localhost")
    details = {"login": f"{name}@demo.example", "password": "a long walk uphill"}
    client.post(reverse("account_login"), details)
    return client


def page(client, name, *args, **headers):
    response = client.get(reverse(name, args=args), headers=headers)
    assert response.status_code == 200, (name, args, response.status_code)
    return response.getvalue().decode(errors="replace")


def open_pages():
    for name in COACH_PAGES:
        page(coach, name)
    for tab in (*TABS, "days"):
        page(coach, tab, amara.pk)
    for finding in amara.findings.exclude(review=None):
        page(coach, "finding", finding.pk)
    page(coach, "follow_up", amara.follow_ups.earliest("pk").pk)
    page(coach, "experiment", carla.experiments.get().pk)
    for name in (*MEMBER_PAGES, *MEMBER_SETTINGS):
        page(member, name)
    for recommendation in amara.recommendations.all():
        page(member, "recommendation", recommendation.pk)
    page(member, "experiment", amara.experiments.get().pk)
    for name in ("today", "my_data", "roster"):
        page(night_worker, name)
    for name in ("practice", "people", "catalogue"):
        page(lead, name)


amara, carla = (Member.objects.get(handle=handle) for handle in ("amara-okafor", "carla-moretti"))
lead, coach, member, night_worker = map(sign_in, ("lena", "maya", "amara", "theo"))
lead.post(reverse("confirm_restore"))  # the release kept no record of what was forgotten
open_pages()  # before any worker has caught up
assert "Amara Okafor" in page(coach, "members")
assert "Weekends are the worst" in page(member, "conversation")
for token in TOKENS.values():
    page(Client(SERVER_NAME="localhost"), "api_days", amara.pk, authorization=f"Bearer {token}")
assert unseal(amara.home.connection.grant) == "made-up"

read_uploads()
catch_up_days()
assert carla.days.get(date=date(2020, 2, 3)).values["steps"] == 7654  # from the upload that was waiting
assert not mine_practice().failed
open_pages()
