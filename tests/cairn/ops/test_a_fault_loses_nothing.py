"""Real processes on PostgreSQL and Redis. The tests share them, and each has members of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.cairn.ops.cluster import Cluster
from tests.cairn.ops.people import floors
from tests.real_parts import eventually

OWED = """
    SELECT 'import' FROM devices_import WHERE state <> 'done'
    UNION SELECT 'days' FROM devices_ledger WHERE days_version < events_version
    UNION SELECT 'delivery' FROM coaching_delivery WHERE state <> 'sent'
    UNION SELECT 'mining' FROM insights_mined mined JOIN accounts_member member ON member.id = member_id
        WHERE mined.revision < member.revision
        OR prior_id IS DISTINCT FROM (SELECT max(id) FROM insights_prior)
"""
WELL = dict.fromkeys(["database", "disk", "beat", "worker", "delivery_worker", "bedroom_worker"], "ok")

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(machines):
    machines.start("web", "worker 1", "worker 2", "deliveries", "bedrooms", "beat 1")
    eventually(lambda: machines.health() == WELL)
    yield machines
    assert all(process.poll() is None for process in machines.running.values())


def settle(cluster):
    eventually(lambda: not cluster.query(OWED))


def assert_imported_once(cluster, person, batch):
    assert cluster.query(f"SELECT count(*) FROM devices_event WHERE batch_id = {batch}") == [(100,)]
    days = f"SELECT values -> 'floors' FROM devices_day WHERE member_id = {person.pk} AND values ? 'floors'"
    assert [count for (count,) in cluster.query(f"{days} ORDER BY date")] == list(range(1, 101))


def emails_after_one_recommendation(cluster, person):
    recommendations = f"SELECT count(*) FROM coaching_recommendation WHERE member_id = {person.pk}"
    assert cluster.query(recommendations) == [(1,)]
    return [
        mail["Message-ID"] for mail in cluster.smtp.to(person.email) if "recommendation" in mail["Subject"]
    ]


def test_long_imports_hold_up_no_email_and_one_whose_worker_is_killed_is_stored_once(cluster):
    first, second, advised = (cluster.people.pop() for _ in range(3))
    with cluster.holding("devices_day"):  # the events are written by then
        batches = {person: person.upload(floors(2020)) for person in (first, second)}
        assert sorted(cluster.held("devices_day", 2)) == ["worker 1", "worker 2"]
        advised.be_advised(cluster.query)
        eventually(lambda: emails_after_one_recommendation(cluster, advised))
        cluster.kill("worker 1")
    eventually(lambda: len(cluster.query("SELECT id FROM devices_import WHERE state <> 'done'")) == 1)
    cluster.expire_leases()
    settle(cluster)
    for person, batch in batches.items():
        assert_imported_once(cluster, person, batch)
    eventually(lambda: not [*(cluster.folder / "shared").iterdir(), *cluster.folder.glob("web/uploads/*")])


def test_the_night_is_shared_among_workers_and_outlives_one_of_them(cluster):
    findings = "SELECT id, version, standing FROM insights_finding ORDER BY id"
    # A new prior is owed, and with it a new judgement of every member.
    cluster.query("UPDATE insights_prior SET data = '{}'")
    cluster.query("UPDATE insights_finding SET version = 'old' WHERE type = 'rule'")
    cluster.query("DELETE FROM cairn_cache WHERE cache_key LIKE '%nightly:%'")
    with cluster.holding("insights_finding"):
        cluster.ring("cairn.nightly.run_nightly")
        assert sorted(cluster.held("insights_finding", 2)) == ["worker 1", "worker 2"]
        cluster.kill("worker 2")
    cluster.expire_leases()
    settle(cluster)
    mined = cluster.query(findings)
    assert "old" not in {version for _, version, standing in mined if standing}
    cluster.query("UPDATE insights_mined SET revision = 0, free_at = now() + interval '1 hour'")
    cluster.commands.run("mine")  # from the start, and with the workers kept out
    cluster.expire_leases()
    assert cluster.query(findings) == mined


def test_an_email_whose_worker_dies_before_recording_it_goes_again_under_the_same_id(cluster):
    person = cluster.people.pop()
    cluster.smtp.answers = threading.Event()
    person.be_advised(cluster.query)
    eventually(lambda: cluster.smtp.to(person.email))
    cluster.kill("deliveries")
    cluster.smtp.answers.set()
    cluster.forget_signs_of_life()
    eventually(lambda: cluster.health() == WELL | {"delivery_worker": "silent"})
    cluster.start("deliveries")
    cluster.expire_leases()
    settle(cluster)
    first, second = emails_after_one_recommendation(cluster, person)
    assert first == second


def test_pages_work_while_redis_is_away_and_their_work_is_done_when_it_is_back(cluster):
    uploader, advised = cluster.people.pop(), cluster.people.pop()
    cluster.redis.flush()
    cluster.redis.stop()
    batch = uploader.upload(floors(2020))
    advised.be_advised(cluster.query)
    assert {"import", "delivery"} <= {owed for (owed,) in cluster.query(OWED)}
    cluster.forget_signs_of_life()
    cluster.redis.start()
    eventually(lambda: cluster.health() == WELL)
    settle(cluster)
    assert_imported_once(cluster, uploader, batch)
    assert len(emails_after_one_recommendation(cluster, advised)) == 1


def test_work_goes_on_after_redis_is_flushed(cluster):
    person = cluster.people.pop()
    cluster.redis.flush()
    batch = person.upload(floors(2020))
    cluster.redis.flush()
    settle(cluster)
    assert_imported_once(cluster, person, batch)


def test_an_import_that_a_restart_of_the_database_cuts_short_is_finished(cluster):
    uploader, advised = cluster.people.pop(), cluster.people.pop()
    with cluster.holding("devices_day"):
        batch = uploader.upload(floors(2020))
        cluster.held("devices_day")
        cluster.postgres.stop()
        assert cluster.health()["database"] == "down"
        cluster.postgres.start()
    cluster.forget_signs_of_life()
    cluster.expire_leases()
    advised.be_advised(cluster.query)
    settle(cluster)
    assert_imported_once(cluster, uploader, batch)
    assert len(emails_after_one_recommendation(cluster, advised)) == 1
    eventually(lambda: cluster.health() == WELL)


def test_an_email_waits_for_the_mail_server_and_then_goes_once(cluster):
    person = cluster.people.pop()
    cluster.smtp.stop()
    person.be_advised(cluster.query)
    eventually(lambda: cluster.query("SELECT id FROM coaching_delivery WHERE error LIKE '%not be reached%'"))
    cluster.smtp.start()
    cluster.expire_leases()
    settle(cluster)
    assert len(emails_after_one_recommendation(cluster, person)) == 1


def test_two_beats_and_four_clicks_do_nothing_twice_and_no_beat_is_noticed(cluster):
    person = cluster.people.pop()
    cluster.start("beat 2")
    eventually(lambda: cluster.query("SELECT pid FROM pg_stat_activity WHERE application_name = 'beat 2'"))
    with ThreadPoolExecutor() as clicks:
        list(clicks.map(person.be_advised, [cluster.query] * 4))
    batch = person.upload(floors(2020))
    settle(cluster)
    assert_imported_once(cluster, person, batch)
    assert len(emails_after_one_recommendation(cluster, person)) == 1
    cluster.kill("beat 1")
    cluster.kill("beat 2")
    cluster.forget_signs_of_life()
    assert cluster.health()["beat"] == "silent"
