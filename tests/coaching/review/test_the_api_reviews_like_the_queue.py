import pytest
from django.urls import reverse

from coaching.advice.gate import released_to
from coaching.review.models import Review
from tests.coaching.review.desk import as_drafted, queued, rule
from tests.practice import signed_in


def post(practice, name, pk, body):
    return signed_in(practice.coach).post(reverse(name, args=[pk]), body, content_type="application/json")


def test_a_listed_finding_is_approved_at_once_with_its_target_and_then_withdrawn(desk):
    listed = signed_in(desk.coach).get(reverse("api_findings")).json()["results"]
    listed.sort(key=lambda item: item["rank"])
    assert [item["id"] for item in listed] == [card.finding.pk for card in queued(desk)]
    item = next(item for item in listed if item["topic"] == "exercise")
    assert item["target"] == {"habit": "exercise_minutes", "direction": 1, "value": 40, "low": 0, "high": 150}
    body = {name: item[name] for name in ("version", "text", "action")} | {
        "decision": "approve",
        "target": 30,
    }
    sent = post(desk, "api_review", item["id"], body).json()["recommendation"]
    assert sent["target"] == 30 and released_to(desk.member).get().pk == sent["id"]
    assert post(desk, "api_review", item["id"], body).status_code == 409
    assert post(desk, "api_review", item["id"], {"decision": "undo"}).status_code == 409
    assert post(desk, "api_withdrawal", sent["id"], {}).json()["withdrawn_at"]
    assert not released_to(desk.member)


def test_whatever_has_not_been_sent_can_be_undone(desk):
    finding = rule(desk, "alcohol")
    for body in (
        {"decision": "snooze"},
        {"decision": "reject", "reason": "known"},
        {"decision": "approve", "undoable": True},
        {"decision": "schedule"},
    ):
        assert post(desk, "api_review", finding.pk, as_drafted(finding) | body).status_code == 201
        assert post(desk, "api_review", finding.pk, {"decision": "undo"}).status_code == 204
    assert not Review.objects.exists()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"decision": "maybe"}, "decision"),
        ({"decision": "reject"}, "reason"),
        ({"action": " "}, "action"),
        ({"text": {"a": 1}}, "text"),
        ({"target": "nan"}, "target"),
        ({"target": [30]}, "target"),
        ({"target": "1e400"}, "target"),
    ],
)
def test_a_faulty_request_names_the_field_and_decides_nothing(mined, body, field):
    finding = mined.finding()
    answer = post(mined, "api_review", finding.pk, as_drafted(finding) | {"decision": "approve"} | body)
    assert answer.status_code == 400 and list(answer.json()) == [field] and not Review.objects.exists()
