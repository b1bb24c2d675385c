import ssl
from contextlib import ExitStack

import environ
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from coaching.notices.models import Delivery
from coaching.notices.services.deliveries import send_deliveries
from coaching.notices.services.notify import notify
from tests.real_parts import PATIENCE, MailServer

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
both_ways = pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])


@pytest.fixture
def send_through(practice, settings, tmp_path, monkeypatch):
    """Starts a server that demands a login, and sends one notice through it by the manual's EMAIL_URL."""
    authority, server, logins = trustme.CA(), MailServer(), []
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    def check(smtp, session, envelope, mechanism, login):
        logins.append(bool(smtp.transport.get_extra_info("ssl_object")))
        return AuthResult(success=login == (b"cairn@example.org", b"p@ss/word"), handled=False)

    def send(scheme, *, password="p%40ss%2Fword", issuer=authority, name="127.0.0.1", offers_tls=True):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issuer.issue_cert(name).configure_cert(tls)
        how = {"ssl_context" if scheme == "smtp+ssl" else "tls_context": tls} if offers_tls else {}
        guard = {"authenticator": check, "auth_required": True, "auth_require_tls": False}
        controller = Controller(server, "127.0.0.1", server.port, ready_timeout=PATIENCE, **guard, **how)
        controller.start()
        stack.callback(controller.stop)
        url = f"{scheme}://cairn%40example.org:{password}@127.0.0.1:{server.port}"
        for setting, value in (environ.Env.email_url_config(url) | {"EMAIL_IS_SENT": True}).items():
            setattr(settings, setting, value)
        notify(user=practice.member.user, purpose="trial", path="/me/", key="a")
        send_deliveries()
        return Delivery.objects.get(), [message["To"] for message in server.messages], set(logins)

    with ExitStack() as stack:
        yield send


@both_ways
def test_the_password_and_the_email_go_encrypted(send_through, scheme):
    delivery, received, encrypted = send_through(scheme)
    assert (delivery.state, received, encrypted) == ("sent", ["mia@example.org"], {True})


@both_ways
@pytest.mark.parametrize("fault", [{"issuer": trustme.CA()}, {"name": "other.example"}], ids=["who", "name"])
def test_a_server_with_the_wrong_certificate_is_told_nothing(send_through, scheme, fault):
    delivery, received, logins = send_through(scheme, **fault)
    assert delivery.state == "waiting" and "certificate" in delivery.error and not received and not logins


def test_a_server_that_offers_no_tls_is_told_nothing(send_through):
    delivery, received, logins = send_through("smtp+tls", offers_tls=False)
    assert delivery.state == "waiting" and not received and not logins


def test_a_wrong_password_is_named_and_the_email_kept(send_through):
    delivery, received, _ = send_through("smtp+tls", password="wrong")
    assert delivery.state == "waiting" and "password" in delivery.error and not received
