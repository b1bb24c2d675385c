import logging

import pytest
from django.test import Client

from accounts.services.invitations import invite
from cairn.ops.logs import Discreet
from coaching.caseload.tasks import send_digests

PRIVATE = "insomnia"


def fail(*args, **kwargs):
    raise ValueError(PRIVATE)


@pytest.fixture
def log(caplog):
    return lambda: "\n".join(map(Discreet().format, caplog.records))


@pytest.fixture
def link(practice):
    return invite(by=practice.lead, role="coach", name="Ada", email="ada@example.org").path


def test_a_form_that_has_expired_does_not_log_its_invitation(link, log):
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403
    assert "join" in log() and link.split("/")[-2] not in log()


def test_a_page_that_fails_logs_neither_its_address_nor_the_message(link, log, monkeypatch):
    monkeypatch.setattr("accounts.views.join.invitation_for", fail)
    assert Client(raise_request_exception=False).get(link).status_code == 500
    assert "ValueError" in log() and PRIVATE not in log() and link.split("/")[-2] not in log()


def test_a_task_that_fails_logs_where_and_not_the_message(transactional_db, log, monkeypatch):
    monkeypatch.setattr("coaching.caseload.services.digests.send_digests", fail)
    send_digests.apply()
    assert "send_digests" in log() and "ValueError" in log() and PRIVATE not in log()


def test_an_exception_that_a_library_quotes_is_only_named(log):
    logging.getLogger("celery.worker").error("Unrecoverable error: %r", ValueError(PRIVATE))
    assert "ValueError" in log() and PRIVATE not in log()
