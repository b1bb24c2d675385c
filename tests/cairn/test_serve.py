import os
import signal
import socket
import stat
import subprocess
import time
from contextlib import ExitStack

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured

from cairn.ops import datafolder
from cairn.ops.backup.encryption import public_key_for
from tests.real_parts import PATIENCE, eventually, free_port


def family(leader):
    """The live processes that `serve` started, as {pid: (parent, command)}."""
    listing = subprocess.run(
        ["ps", "-Aww", "-o", "pgid=,pid=,ppid=,stat=,comm="], capture_output=True, text=True
    )
    rows = (line.split(None, 4) for line in listing.stdout.splitlines())
    return {
        int(pid): (int(up), args)
        for group, pid, up, state, args in rows
        if int(group) == leader and state[0] != "Z"
    }


@pytest.mark.usefixtures("migrated")
def test_a_dead_worker_is_restarted_its_work_is_done_and_a_killed_serve_leaves_nothing(installation):
    installation.serve()
    serve = installation.process.pid
    workers = [pid for pid, (up, args) in family(serve).items() if up == serve and args.startswith("worker")]
    assert len(workers) == 2
    for worker in workers:
        os.kill(worker, signal.SIGKILL)

    # Nothing rings for these days: only the scheduler's sweep can bring their finding about.
    rows = [f"2026-{m:02}-{d:02},{300 + d}" for m in range(1, 4) for d in range(1, 29)]
    (installation.folder / "days.csv").write_text("\n".join(["date,sleep_minutes", *rows]))
    installation.run("import_data", "--member", "mia", "--create", "days.csv")
    eventually(lambda: "\nmia," in installation.run("export_data", "insights").stdout)

    assert (
        httpx.get(
            f"{installation.address}/static/cairn/layout.css", trust_env=False, timeout=PATIENCE
        ).status_code
        == 200
    )
    eventually(
        lambda: httpx.get(f"{installation.address}/health/", trust_env=False, timeout=PATIENCE).is_success
    )
    assert "already running" in installation.run("serve", "--port", free_port(), check=False).stderr
    os.kill(serve, signal.SIGKILL)
    eventually(lambda: not family(serve))
    installation.serve()  # on the same port and folder


@pytest.mark.usefixtures("migrated")
def test_pages_are_served_while_200_uploads_stall_and_ctrl_c_then_ends_quietly(installation, capfd):
    installation.serve()
    (installation.folder / "days.csv").write_text("date,steps\n2026-01-01,5000")
    installation.run("import_data", "--member", "mia", "--create", "days.csv")
    token = installation.run("token", "--member", "mia", "--scope", "write").stdout.strip()
    begun = (
        f"POST /api/v1/members/1/uploads/ HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 9000000\r\n\r\n"
        '--x\r\nContent-Disposition: form-data; name="file"; filename="days.csv"\r\n\r\n'
    ).encode() + bytes(1_100_000)
    with ExitStack() as stalled:
        for _ in range(200):
            stalled.enter_context(socket.create_connection(("127.0.0.1", installation.port))).sendall(begun)
        eventually(lambda: len(list((installation.folder / "data/uploads").iterdir())) == 200)
        gives_up = time.monotonic() + PATIENCE
        for _ in range(200):  # these are refused, and do not hang up
            stalled.enter_context(refused := socket.create_connection(("127.0.0.1", installation.port)))
            refused.settimeout(PATIENCE)
            refused.sendall(begun[:1000].replace(b"Bearer ", b"Bearer x\r\nConnection: close\r\nX: "))
            assert refused.recv(12) == b"HTTP/1.1 401"
            assert time.monotonic() < gives_up
        assert httpx.get(f"{installation.address}/sign-in/", trust_env=False, timeout=PATIENCE).is_success
        os.killpg(installation.process.pid, signal.SIGINT)
        assert installation.process.wait(PATIENCE) == 0
    assert not family(installation.process.pid)
    assert capfd.readouterr().err == ""


@pytest.mark.usefixtures("migrated")
def test_a_trial_restore_ends_with_a_killed_serve_and_is_then_no_longer_under_way(installation):
    def upkeep(code):
        return installation.run(
            "shell", "--no-imports", "-c", f"from cairn.ops.upkeep import *; {code}"
        ).stdout

    (shelf := installation.folder / "backups").mkdir()
    installation.env |= {"CAIRN_BACKUP_STORAGE": str(shelf), "CAIRN_BACKUP_KEY": public_key_for("any")}
    installation.serve()
    upkeep("ask_for_backup()")
    trial = eventually(lambda: next((installation.folder / "data/scratch").glob("*/trial"), None))
    os.kill(installation.process.pid, signal.SIGKILL)
    eventually(lambda: not family(installation.process.pid))
    assert not (trial / "forgotten.jsonl").exists()  # the last thing that a restore writes
    installation.serve()
    assert not trial.exists() and upkeep("print(backup_is_coming())") == "False\n"


def test_the_data_folder_is_private_and_a_command_says_when_it_is_not_set_up(installation):
    assert "migrate" in installation.run("mine", check=False).stderr
    data = installation.folder / "data"
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (data, *data.iterdir()))


def test_root_is_told_to_act_as_the_owner_of_the_data_folder(tmp_path, monkeypatch):
    datafolder.prepare(tmp_path)
    if os.geteuid() == 0:
        os.chown(tmp_path / "cairn.sqlite3", 54321, -1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(ImproperlyConfigured, match="sudo -u"):
        datafolder.prepare(tmp_path)


def test_a_command_says_when_the_disk_is_full(installation):
    installation.manage = ["prlimit", "--fsize=60000", *installation.manage]
    installation.env["PYTHONDONTWRITEBYTECODE"] = "1"
    done = installation.run("migrate", check=False)
    assert done.returncode and done.stderr.startswith("The disk is full.")


@pytest.mark.parametrize(
    "address", ["http://cairn.example.org", "cairn.example.org", "https://example.org/cairn"]
)
def test_a_public_address_that_would_not_be_safe_or_work_is_named(installation, address):
    installation.env["CAIRN_PUBLIC_URL"] = address
    done = installation.run("migrate", check=False)
    assert done.returncode and "CAIRN_PUBLIC_URL" in done.stderr and "Traceback" not in done.stderr


def test_the_nightly_job_is_on_the_schedule_and_every_scheduled_task_exists():
    from cairn.celery import app

    app.loader.import_default_modules()
    scheduled = {entry["task"] for entry in app.conf.beat_schedule.values()}
    assert "cairn.nightly.run_nightly" in scheduled and scheduled <= app.tasks.keys()


FULL_QUEUES = """
from accounts.models import Member, User
from coaching.review.selectors.queue import caseload_findings, in_review_order
coaches = User.objects.filter(is_coach=True)
shortest = min(len(in_review_order(caseload_findings(coach))) for coach in coaches)
print(Member.objects.count() >= 30, shortest >= 10)
"""


def test_a_wheel_serves_the_demo_from_outside_the_checkout(installation, demo):
    password = demo.split()[-1]
    assert installation.run("demo").stdout == demo
    assert installation.run("shell", "--no-imports", "-c", FULL_QUEUES).stdout == "True True\n"
    installation.serve()
    with httpx.Client(
        base_url=installation.address, follow_redirects=True, trust_env=False, timeout=PATIENCE
    ) as client:
        token = client.get("/sign-in/").cookies["csrftoken"]
        client.post(
            "/sign-in/",
            data={"login": "maya@demo.example", "password": password, "csrfmiddlewaretoken": token},
        )
        assert "data-chart" in client.get("/queue/").text
        assert client.get("/static/cairn/vendor/chart.umd.min.js").status_code == 200
        assert "pictures/queue.png" in client.get("/help/coaches.md").text
        assert client.get("/help/pictures/queue.png").content.startswith(b"\x89PNG")
