import json
import os
import threading
from contextlib import ExitStack
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from zoneinfo import ZoneInfo

import http_ece
import pytest
import time_machine
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from coaching.advice.models import Recommendation
from coaching.notices.services.choices import subscribe


def berlin(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin"))


def recommend(practice, **fields):
    words = {
        "title": "Wine and your pulse",
        "text": "It runs higher.",
        "action": "Skip the wine.",
        "kinds": 0,
    }
    return Recommendation.objects.create(
        member=practice.member, coach=practice.coach, **{**words, "released_at": timezone.now(), **fields}
    )


@pytest.fixture
def clock():
    """Starts at noon on Wednesday 1 July 2026. Call it with another time in Berlin."""
    with time_machine.travel(berlin("2026-07-01 12:00").timestamp(), tick=False) as traveller:
        yield lambda text: traveller.move_to(berlin(text).timestamp())


class PushService:
    """A push service on loopback, and the browser behind it."""

    def __init__(self):
        self.requests, self.status = [], 201
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                service.requests.append((self.path, self.headers, body))
                self.send_response(service.status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

            def log_message(self, *args):
                pass

        self.server = HTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"

    def subscription(self, name="phone"):
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": urlsafe_base64_encode(point), "auth": urlsafe_base64_encode(self._auth)}
        return {"endpoint": f"{self.origin}/{name}", **keys}

    def subscribe(self, user, name="phone"):
        subscribe(user=user, **self.subscription(name))

    def shown(self):
        return [
            json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._auth))
            for *_, body in self.requests
        ]


@pytest.fixture
def push_service(settings):
    service = PushService()
    settings.PUSH_SERVICES = [service.origin]
    with ExitStack() as stack:
        stack.enter_context(service.server)
        threading.Thread(target=service.server.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(service.server.shutdown)
        yield service
