"""A push service on loopback and the browser behind it, written from the RFCs alone."""

import json
import os
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decode
from django.utils.http import urlsafe_base64_encode as encode

from coaching.notices.channels import push
from coaching.notices.services.choices import subscribe


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


def _derive(secret, salt, info, length):
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)


class PushService:
    """It refuses a push that is badly signed with 403, and one that the browser could not read with 400."""

    def __init__(self):
        self.requests, self.shown, self.status = [], [], 201
        self.practice_key = push.public_key()  # what the browser subscribed with
        self._key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                service.requests.append((self.path, self.headers, body))
                self.send_response(service.take(self.headers, body))
                self.send_header("Location", "/elsewhere")
                self.end_headers()

            def log_message(self, *args):
                pass

        self.server = HTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"

    def subscription(self, name="phone"):
        return {
            "endpoint": f"{self.origin}/{name}",
            "p256dh": encode(self._public),
            "auth": encode(self.auth),
        }

    def subscribe(self, user, name="phone"):
        subscribe(user=user, **self.subscription(name))

    def take(self, headers, body):
        if not self._is_signed(headers["Authorization"]):
            return 403
        if headers["Content-Encoding"] != "aes128gcm" or not headers["TTL"].isdigit() or len(body) > 4096:
            return 400
        try:
            self.shown.append(json.loads(self._decrypt(body)))
        except InvalidTag:
            return 400
        return self.status

    def _is_signed(self, authorization):
        """RFC 8292."""
        fields = dict(part.strip().split("=") for part in authorization.removeprefix("vapid").split(","))
        signed, _, signature = fields["t"].rpartition(".")
        r, s = (int.from_bytes(half) for half in (decode(signature)[:32], decode(signature)[32:]))
        try:
            _point(decode(self.practice_key)).verify(
                utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256())
            )
        except InvalidSignature:
            return False
        claims = json.loads(decode(signed.split(".")[1]))
        in_time = 0 < claims["exp"] - time.time() <= 86400
        return in_time and fields["k"] == self.practice_key and claims["aud"] == self.origin

    def _decrypt(self, body):
        """RFC 8291, over one record of RFC 8188."""
        salt, sender, record = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        secret = _derive(shared, self.auth, b"WebPush: info\0" + self._public + sender, 32)
        key = _derive(secret, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derive(secret, salt, b"Content-Encoding: nonce\0", 12)
        return AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0").removesuffix(b"\2")
