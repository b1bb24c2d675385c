"""No test here asks a real resolver, or connects to anything but its own stand-in."""

import socket
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from devices.connections.home_sync import sync_homes
from devices.models.home import AllowedHost
from devices.reading.vendors import VendorError
from devices.sources.home_assistant.addresses import parse
from devices.sources.home_assistant.client import Client
from tests.coaching.bedroom.stand_in import TOKEN, StandIn, serving
from tests.devices.connections.stand_in import Reply
from tests.practice import signed_in

PUBLIC = "93.184.215.14"
OWN_NETWORK = (
    "127.0.0.1 127.8.9.1 0.0.0.0 10.0.0.5 172.16.0.1 172.31.255.255 192.168.1.20 169.254.169.254 100.64.0.1 "
    "192.0.0.192 198.18.0.1 168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 "
    "fd00:ec2::254 ff0e::1 "
    "::ffff:127.0.0.1 ::ffff:10.0.0.5 ::10.0.0.5 64:ff9b::10.0.0.5 64:ff9b:1::1 2002:a00:5:: 2001::a00:5"
)


class Network:
    """A resolver that gives each answer in turn, and connections that are noted and never made."""

    def __init__(self, monkeypatch):
        self.answers, self.asked, self.dialled = [], [], []
        monkeypatch.setattr(socket, "getaddrinfo", self.resolve)
        monkeypatch.setattr(socket, "create_connection", self.dial)
        monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("a socket was opened"))

    def resolve(self, host, port, **_):
        self.asked.append(host)
        return [(0, 0, 0, "", (ip, port)) for ip in self.answers.pop(0)]

    def dial(self, place, timeout):
        self.dialled.append(place)
        raise ConnectionRefusedError

    def refusal(self, address, *answers, allowed=()):
        self.answers += answers
        with pytest.raises(VendorError) as raised:
            Client(parse(address), TOKEN, allowed).entities()
        return str(raised.value)


@pytest.fixture
def network(monkeypatch):
    return Network(monkeypatch)


@pytest.mark.parametrize("ip", OWN_NETWORK.split())
def test_it_is_refused_as_a_number_by_name_and_beside_a_public_address(network, ip):
    literal = f"[{ip}]" if ip_address(ip).version == 6 else ip
    for address, answer in ((literal, [ip]), ("home.example", [ip]), ("home.example", [PUBLIC, ip])):
        assert "not found on the public internet" in network.refusal(address, answer)
    assert network.dialled == []


@pytest.mark.parametrize("host", ["localhost", "2130706433", "0x7f.1", "0177.0.0.1", "127.1", "LOCALHOST."])
def test_the_spelling_does_not_matter(network, host):
    assert "not found" in network.refusal(host, ["127.0.0.1"]) and network.dialled == []


@pytest.mark.parametrize("ip", [PUBLIC, "2606:2800:21f::1", f"64:ff9b::{PUBLIC}"])
def test_the_address_that_was_vetted_is_the_one_dialled_and_the_next_call_vets_again(network, ip):
    assert "could not be reached" in network.refusal("home.example", [ip], ["10.0.0.5"])
    assert network.asked == ["home.example"]
    assert "not found" in network.refusal("home.example")
    assert network.dialled == [(ip, 443)]


def test_a_token_is_not_sent_in_the_clear_and_an_invalid_name_is_not_looked_up(network):
    assert "needs an https address" in network.refusal("http://home.example:8123")
    assert "not found" in network.refusal("demo-home.invalid")
    assert network.asked == network.dialled == []


def test_the_lead_allows_one_host_and_port(network):
    allowed = {("home.example", 8123)}
    for address in ("home.example:6379", "a.home.example:8123", "home.example:8123"):
        network.refusal(address, ["10.0.0.5"], allowed=allowed)
    assert network.dialled == [("10.0.0.5", 8123)]


@pytest.mark.parametrize(
    "text",
    ["file:///etc/hosts", "ftp://a.example", "https://me:pw@a.example", "https://", "a b", "a:99999", "a..b"],
)
def test_only_a_web_address_is_taken(text):
    with pytest.raises(ValueError):
        parse(text)


def test_an_address_is_taken_as_people_copy_it():
    assert str(parse("HTTP://Home.Example.:8123/lovelace/0?edit=1")) == "http://home.example:8123"
    assert str(parse("küche.example")) == "https://xn--kche-0ra.example"


@given(st.text(st.sampled_from("ab1.:/@[]\\%#?-ü \n"), max_size=14))
def test_what_is_stored_names_the_same_place_as_what_was_vetted(text):
    try:
        address = parse(text)
    except ValueError:
        return
    assert parse(str(address)) == address


def test_a_redirect_is_not_followed(room, hass):
    with serving(StandIn()) as other:
        there = {"Location": f"http://127.0.0.1:{other.port}/api/states"}
        hass.fault = lambda *_: Reply(status=307, headers=there)
        assert "follows no redirect" in room.connect(hass.address, TOKEN).text
    assert other.requests == []


def test_a_host_that_the_lead_takes_back_is_no_longer_reached(room, hass, monkeypatch):
    room.post("home_sensors", bedroom_temp_c="sensor.warmth")
    signed_in(room.practice.lead).post(reverse("disallow_host", args=[AllowedHost.objects.get().pk]))
    network = Network(monkeypatch)
    sync_homes()
    assert "ask your practice to allow" in room.page()
    assert "Not connected" in room.post("connect_home", address=hass.address, token=TOKEN).text
    assert network.dialled == []


def test_a_certificate_must_be_trusted_and_for_the_name(tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=home.example")
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("home.example")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "home.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    with serving(StandIn(), tls) as hass:
        answer = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", hass.port))]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: answer)

        def unit(host):
            return Client(parse(f"{host}:{hass.port}"), TOKEN, {(host, hass.port)}).temperature_unit()

        with pytest.raises(VendorError, match="certificate"):
            unit("home.example")
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        with pytest.raises(VendorError, match="certificate"):
            unit("other.example")
        assert hass.requests == []
        assert unit("home.example") == "°C" and hass.host_header == f"home.example:{hass.port}"
