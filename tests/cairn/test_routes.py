"""Every URL, as everyone."""

import re
from datetime import timedelta
from itertools import product

import pytest
import time_machine
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone
from django.utils.html import escape

from accounts.models import Member
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from insights.selectors import finding_text
from tests.practice import signed_in
from tests.routes import ANYONE, COACH, LEAD, MEMBER, OTHER_COACH, SIGNED_IN, STRANGER, all_routes


@pytest.fixture
def routes(mined):
    mined.approve(mined.finding("rule"))
    listed = all_routes(mined)
    # Once for each person, since signing in takes about as long as a page.
    mined.sessions = {who: signed_in(getattr(mined, who)).session.session_key for who in SIGNED_IN}
    return listed


def names(patterns):
    for pattern in patterns:
        yield from names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


def visit(practice, who, route, method):
    """The response, and the queries that wrote something. Nothing is kept."""
    with transaction.atomic():
        client = Client()
        if who != STRANGER:
            client.cookies["sessionid"] = practice.sessions[who]
        path = reverse(route.name, args=route.args)
        body = {"content_type": "application/json"} if path.startswith("/api/") else {}
        with CaptureQueriesContext(connection) as queries:
            response = client.get(path) if method == "get" else client.post(path, route.post, **body)
        writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        transaction.set_rollback(True)
    return response, writes


def text_of(response):
    return response.getvalue().decode(errors="replace")


def test_every_route_is_listed_with_who_may_use_it(routes):
    assert sorted(names(get_resolver().url_patterns)) == sorted({route.name for route in routes})


def assert_strict_policy_and_not_stored(response, route):
    policy = response["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy, route.name
    assert "no-store" in response["Cache-Control"], route.name


@pytest.mark.parametrize("who", sorted(ANYONE))
def test_a_route_serves_those_it_is_for_and_tells_nobody_else_a_name_or_finding(mined, routes, who):
    """One walk for each person checks all of this, since a walk takes seconds."""
    waiting = [finding_text(f, {}).sentence for f in mined.member.findings.filter(review=None, standing=True)]
    unapproved = {form for sentence in waiting for form in (sentence, escape(sentence))}
    showing_unapproved = []
    for route in routes:
        (got, _), (posted, writes) = (visit(mined, who, route, method) for method in ("get", "post"))
        assert_strict_policy_and_not_stored(got, route)
        text = text_of(got)
        assert who in (MEMBER, COACH, LEAD) or not re.search(r"(?<![\w-])Mia(?![\w-])", text), route.name
        if any(sentence in text for sentence in unapproved):
            showing_unapproved.append(route.name)
        if who in route.allowed:
            answer = posted if got.status_code == 405 else got
            assert answer.status_code in (200, 201, 202, 204, 302), (route.name, answer.status_code)
            assert who == STRANGER or not answer.get("Location", "").startswith("/sign-in/?"), route.name
            continue
        assert not [sql for sql in writes if "cairn_cache" not in sql], route.name
        for answer in (got, posted):
            sent_to_sign_in = who == STRANGER and answer.get("Location", "").startswith("/sign-in/")
            refusals = (401, 403, 405) if who == STRANGER else (401, 404, 405)
            assert sent_to_sign_in or answer.status_code in refusals, (route.name, answer.status_code)
    assert bool(showing_unapproved) == (who == COACH), showing_unapproved


def test_whatever_a_coach_opens_or_does_is_in_the_members_log_by_the_members_clock(mined, routes):
    Member.objects.filter(pk=mined.member.pk).update(timezone="Pacific/Kiritimati")  # 14 hours ahead
    send_message(side=Side(mined.member), text="For the inbox")
    noon = timezone.now().replace(hour=12)
    walked = [route for route in routes if COACH in route.allowed and route.name != "api_schema"]
    logged, about_her = set(), set()
    with time_machine.travel(noon):
        for route, method in product(walked, ("get", "post")):
            response, writes = visit(mined, COACH, route, method)
            hers = OTHER_COACH not in route.allowed or re.search(r"\bMia\b", text_of(response))
            if hers and response.status_code != 405:
                about_her.add((route.name, method))
            lines = [sql for sql in writes if '"accounts_access"' in sql]
            if lines and all(str(noon.date() + timedelta(1)) in sql for sql in lines):
                logged.add((route.name, method))
    assert len(about_her) > 50
    assert {name for name, _ in about_her - logged} == {"revoke_coach_token", "saved_advice"}  # their own
