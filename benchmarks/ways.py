"""Each way for data to come in or go out, timed inside the practice, without the start of its process."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from accounts.models import Member, User
from devices.connections.tokens import issue_token
from devices.models import Day
from devices.services.uploads import read_uploads

ZONE, PASSWORD = "Europe/Berlin", "a throwaway practice"
Send = Callable[[], object]


def timed(way: str, path: str, handle: str, metric: str) -> tuple[float, float, int]:
    """Seconds, seconds of CPU, and how many days then have the metric."""
    send = WAYS[way](Path(path), handle)
    wall, cpu = time.perf_counter(), time.process_time()
    send()
    return time.perf_counter() - wall, time.process_time() - cpu, days_with(metric, handle)


def days_with(metric: str, handle: str) -> int:
    """An empty handle stands for everyone."""
    days = Day.objects.filter(member__handle=handle) if handle else Day.objects.all()
    return days.filter(values__has_key=metric).count()


def _command(path: Path, handle: str) -> Send:
    whose = {"member": handle} if handle else {}
    return lambda: call_command("import_data", path, create=True, timezone=ZONE, **whose)


def _page(path: Path, handle: str) -> Send:
    client = _signed_in(member := _member(handle))
    return lambda: _upload(client, reverse("upload", args=[member.pk]), path)


def _api(path: Path, handle: str) -> Send:
    member = _member(handle)
    client = _client(Authorization=f"Bearer {issue_token(member=member, scope='write')}")
    return lambda: _upload(client, f"/api/v1/members/{member.pk}/uploads/", path)


def _push(path: Path, handle: str) -> Send:
    token = issue_token(member=_member(handle), scope="push")
    client = _client(Authorization=f"Bearer {token}")

    def send() -> None:
        with path.open("rb") as file:  # as from a socket, or the sender's copy would count as memory
            app = "health-auto-export" if file.peek().startswith(b'{"data"') else "hc-webhook"
            body: dict[str, Any] = {"wsgi.input": file, "CONTENT_LENGTH": str(path.stat().st_size)}
            client.generic("POST", reverse("api_push", args=[app]), **body)

    return send


def _download(path: Path, handle: str) -> Send:
    client = _signed_in(_member(handle))

    def save() -> None:
        with path.open("wb") as file:
            file.writelines(client.get(reverse("download")))

    return save


def _erasure(path: Path, handle: str) -> Send:
    client = _signed_in(_member(handle))
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    return lambda: client.post(reverse("delete_account"), {"sure": "on"})


def _plain(command: str, path: Path, handle: str) -> Send:
    return lambda: call_command(command, path)


def _upload(client: Client, address: str, path: Path) -> None:
    with path.open("rb") as file:
        client.post(address, {"files": file})
    read_uploads()


def _member(handle: str) -> Member:
    user, _ = User.objects.get_or_create(name=handle, email=f"{handle}@example.org")
    return Member.objects.get_or_create(handle=handle, name=handle, user=user, timezone=ZONE)[0]


def _signed_in(member: Member) -> Client:
    client, user = _client(), User.objects.get(member=member)
    user.set_password(PASSWORD)
    user.save()
    client.force_login(user)
    return client


def _client(**headers: str) -> Client:
    client = Client(headers={"Host": "localhost", **headers})
    client.get(reverse("account_login"))  # a running server has loaded its pages already
    return client


WAYS: dict[str, Callable[[Path, str], Send]] = {
    "import_data": _command,
    "the upload page": _page,
    "the upload API": _api,
    "a push": _push,
}
WAYS |= {"the download": _download, "erasure": _erasure}
WAYS |= {command: partial(_plain, command) for command in ("backup", "restore")}
