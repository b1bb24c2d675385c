"""A real browser, mail server, PostgreSQL, Redis and `serve`, all on loopback."""

import asyncio
import email
import email.policy
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psycopg
import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect, sync_playwright

from tests.practice import PASSWORD

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = int(os.environ.get("CAIRN_TEST_PATIENCE", 90))  # seconds; only a failing test waits this long


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {check}"
        time.sleep(0.2)
    return result


def program(*names):
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"needs {names[0]} on the PATH")
    return path


def sign_in(page, address, email, password=PASSWORD):
    page.goto(f"{address}/sign-in/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():  # text is visible before the page's scripts are listening
        page.get_by_role("button", name="Sign in").click()
    return page


def slow_link(page, milliseconds):
    """Every answer to this page is that much later."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    link = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", link)


@pytest.fixture(scope="session")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Makes pages, each with its own cookies. A script error or a breach of the policy fails the test."""
    faults = []

    def make(width=1280, **options):
        page = chromium.new_context(viewport={"width": width, "height": 850}, **options).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield make
    for context in chromium.contexts:
        context.close()
    assert not faults


@dataclass
class MailServer:
    port: int = field(default_factory=free_port)
    messages: list = field(default_factory=list)
    controller: Controller | None = None
    answers: threading.Event | None = None  # until it is set, a sender is not told that the mail was taken

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        if self.answers:
            await asyncio.to_thread(self.answers.wait, PATIENCE)
        return "250 OK"

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=PATIENCE)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]


@pytest.fixture
def smtp(settings):
    """A mail server, which this process also sends through."""
    server = MailServer()
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_IS_SENT = "127.0.0.1", server.port, True
    yield server
    server.stop()


@pytest.fixture
def postgres_and_redis():
    """The environment for a new, empty database and a broker of its own."""
    server, redis = os.environ.get("CAIRN_TEST_POSTGRES_URL"), os.environ.get("CAIRN_TEST_REDIS_URL")
    if not (server and redis):
        pytest.skip("needs PostgreSQL and Redis: set CAIRN_TEST_POSTGRES_URL and CAIRN_TEST_REDIS_URL")
    name, worker = (
        f"cairn_{uuid.uuid4().hex}",
        os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"),
    )
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    yield {"DATABASE_URL": f"{server}/{name}", "REDIS_URL": f"{redis}/{worker}"}
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Installation:
    """Cairn as its users run it: separate processes over one data folder."""

    def __init__(self, folder, stack):
        self.folder, self.port, self._stack = folder, free_port(), stack
        self.address = f"http://127.0.0.1:{self.port}"
        self.manage = [sys.executable, str(ROOT / "manage.py")]
        ours = ("CAIRN_", "DJANGO_", "DATABASE_URL")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env["CAIRN_DATA_DIR"] = str(folder / "data")

    def run(self, *words, check=True):
        command = [*self.manage, *map(str, words)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def use_wheel(self, site):
        self.manage = [sys.executable, str(site / "bin" / "cairn")]
        self.env["PYTHONPATH"] = str(site)

    def serve(self):
        """Start `serve`, and return what it has printed once it is up."""
        log = self.folder / "serve.out"
        with log.open("w") as out:
            command = [*self.manage, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=out, process_group=0
            )
        self._stack.callback(end_group, self.process)
        eventually(lambda: "Cairn is at" in log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None
        return log.read_text()


def end_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@pytest.fixture
def installation(tmp_path):
    with ExitStack() as stack:
        yield Installation(tmp_path, stack)


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Gives the folder of an installation that `fill` has filled, once for all of pytest's processes."""
    shared = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        shared = shared.parent

    def made(fill):
        folder = shared / fill.__name__
        with folder.with_suffix(".lock").open("w") as lock, ExitStack() as stack:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                draft = tmp_path_factory.mktemp(fill.__name__)
                fill(Installation(draft, stack))
                draft.rename(folder)
        return folder

    return made


@pytest.fixture(scope="session")
def migrated_folder(made_once):
    """A data folder to copy, since the migrations take seconds."""

    def migrate(installation):
        installation.run("migrate")

    return made_once(migrate) / "data"


@pytest.fixture
def migrated(installation, migrated_folder):
    """The installation after `migrate`, for tests that are not about the first start."""
    shutil.copytree(migrated_folder, installation.folder / "data")


@pytest.fixture
def demo(installation, made_once, migrated_folder):
    """The installation, run from a wheel and with the demo in it. Gives what `demo` printed."""

    def make_demo(new):
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", new.folder]
        subprocess.run(build, cwd=ROOT, check=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile"]
        subprocess.run([*pip, "--target", new.folder / "site", *new.folder.glob("*.whl")], check=True)
        new.use_wheel(new.folder / "site")
        shutil.copytree(migrated_folder, new.folder / "data")
        (new.folder / "said").write_text(new.run("demo").stdout)

    made = made_once(make_demo)
    shutil.copytree(made / "data", installation.folder / "data")
    installation.use_wheel(made / "site")
    return (made / "said").read_text()
