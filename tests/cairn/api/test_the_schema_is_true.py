"""A short schemathesis pass. For a longer one, serve a demo practice, since it changes data.

    schemathesis run http://127.0.0.1:8000/api/schema/ -H "Authorization: Bearer $TOKEN" --rate-limit 250/m \\
        -c not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance

Real ids in the `[parameters]` of a `schemathesis.toml` take it past the 404s.
"""

from collections import defaultdict
from uuid import uuid4

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from playwright.sync_api import expect
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from coaching.diary.services.log import add_entry
from tests.cairn.api.app import as_member
from tests.practice import LAST_DAY, give_days
from tests.real_parts import sign_in

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
FOR_COACHES = {"list_findings", "get_finding", "review", "list_reviews", "withdraw"}


def test_the_schema_is_valid_public_and_made_without_a_warning(db):
    GENERATOR_STATS.reset()
    made = SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS
    served = Client().get(reverse("api_schema")).json()
    validate_schema(served)
    assert served["paths"].keys() == made["paths"].keys() >= {"/api/v1/findings/", "/api/v1/push/{source}/"}


@pytest.fixture
def application():
    """As the test client does, keep the test's transaction open across requests."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_made_up_requests_get_no_server_error_and_only_answers_that_the_schema_describes(
    mined, phone, script, application
):
    sent, uid = mined.approve(mined.finding("rule")), str(uuid4())
    add_entry(member=mined.member, uid=uid, metric="caffeine_mg", at=timezone.now(), amount=95)
    batch = give_days(mined.member, {LAST_DAY: {"bedtime": 1380}})
    ids = {"uploads": batch.pk, "findings": mined.finding("insight").pk, "recommendations": sent.pk}
    tokens = dict.fromkeys(FOR_COACHES, script.token) | {"push": as_member(mined.member, "push").token}
    statuses = defaultdict(set)

    def try_out(operation, mode):
        name, area = operation.definition.raw["operationId"], operation.path.split("/")[3]
        real = {"member_id": mined.member.pk, "uid": uid, "day": str(LAST_DAY), "id": ids.get(area)}
        headers = {"Authorization": f"Bearer {tokens.get(name, phone.token)}"}

        @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def ask(case):
            case.path_parameters |= {key: real[key] for key in case.path_parameters if key in real}
            with transaction.atomic():
                answer = case.call(headers=headers)
                transaction.set_rollback(True)
            case.validate_response(answer, checks=CHECKS)
            statuses[name].add(answer.status_code)

        ask()

    for found in schemathesis.openapi.from_wsgi(reverse("api_schema"), application).get_all_operations():
        operation = found.ok()
        try_out(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            try_out(operation, schemathesis.GenerationMode.NEGATIVE)
    # A run that is turned away at the door would prove nothing.
    assert not {name for name, seen in statuses.items() if seen <= {401, 403, 404, 429}}


def test_the_browsable_page_tries_a_request_under_the_strict_policy(practice, live_server, new_page, clock):
    page = sign_in(new_page(), live_server.url, "mia@example.org")
    page.wait_for_url("**/me/**")
    page.goto(f"{live_server.url}{reverse('api_docs')}#/plan/bring_back_steps")
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("member_id").fill(str(practice.member.pk))
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"has_skips": false')
