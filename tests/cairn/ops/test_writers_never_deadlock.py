"""On PostgreSQL, two writers that lock a member's rows in opposite orders end with one of them killed."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Consent, Member
from accounts.services.members import assign_coach, lock_member, set_consent
from coaching.caseload.models import Case
from coaching.diary.services.log import add_entry
from coaching.intake.models import Intake
from coaching.intake.services import save_intake
from devices.models import Ledger
from devices.services.days import rebuild_days, reorder_sources
from devices.services.imports import correct_day, undo
from devices.services.journal import events_of
from tests.devices.connections.phones import IPHONE, Phone, quantities
from tests.practice import give_days
from tests.real_parts import eventually

pytestmark = pytest.mark.django_db(transaction=True)
DAY = date(2026, 3, 2)

WRITERS = {
    "import": lambda member, phone: give_days(member, {DAY: {"steps": 200}}),
    "undo": lambda member, phone: undo(member.imports.get(listed=True)),
    "correction": lambda member, phone: correct_day(member=member, day=DAY, values={"steps": 300}),
    "order": lambda member, phone: reorder_sources(member=member, kind=Kind.SLEEP, sources=["oura"]),
    "rebuild": lambda member, phone: rebuild_days(member),
    "push": lambda member, phone: phone.send(quantities("step_count", "count", {"04 10:00": 20})),
    "intake": lambda member, phone: save_intake(member=member, answers={"snores": True}),
    "withdrawal": lambda member, phone: set_consent(
        member=member, coach=None, kinds=Kind.SLEEP, pooling=True, coach_may_upload=False
    ),
    "no coach": lambda member, phone: assign_coach(member=member, coach=None),
    "case": lambda member, phone: Case.objects.update_or_create(member=member, defaults={"group": "A"}),
}


def someone_waits():
    if connection.vendor == "sqlite":  # it has one lock, and so no order
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


@pytest.mark.parametrize("writer", WRITERS)
def test_a_writer_who_waits_for_the_member_holds_nothing_of_theirs(practice, writer):
    member, phone = practice.member, Phone(practice.member, IPHONE)
    give_days(member, {DAY: {"steps": 100}})
    phone.send(quantities("step_count", "count", {"04 09:00": 10}))
    Case.objects.create(member=member, coach=practice.coach)
    Intake.objects.create(member=member)
    if writer == "rebuild":  # as a process that died leaves them
        member.days.filter(date=DAY).delete()
        Ledger.objects.update(days_version=0)

    def write():
        try:
            WRITERS[writer](Member.objects.get(pk=member.pk), phone)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            lock_member(member.pk)
            other = pool.submit(write)
            eventually(lambda: other.done() or someone_waits())
            add_entry(member=member, uid=uuid4(), metric="stress", at=timezone.now(), amount=3)
            for rows in (member.connections, member.imports, member.cases, Intake.objects, Consent.objects):
                list(rows.select_for_update())  # as an erasure would
        other.result()
    ledger = Ledger.objects.get(member=member)
    assert events_of(member).exists() and ledger.days_version == ledger.events_version
