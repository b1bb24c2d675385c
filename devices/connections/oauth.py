"""Getting and refreshing tokens, through Authlib."""

from collections.abc import Callable
from contextlib import suppress

import orjson
import requests
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from django.urls import reverse

from devices.connections import calls
from devices.connections.sealing import Unsealable, unseal
from devices.models.connections import VendorKeys
from devices.reading.entries import JsonObject
from devices.reading.vendors import GrantLost, Unauthorised, Vendor, VendorError, Withheld


class BadKeys(VendorError):
    """The fault is the practice's, so no member is asked to connect again."""

    def __init__(self) -> None:
        super().__init__("needs new keys from your practice. Ask its lead to check them.")


def callback_url(vendor: Vendor) -> str:
    return settings.PUBLIC_URL + reverse("vendor_callback", args=[vendor.source])


def keys_of(vendor: Vendor) -> tuple[str, str]:
    with suppress(VendorKeys.DoesNotExist, Unsealable):
        keys = VendorKeys.objects.get(source=vendor.source)
        return keys.client_id, unseal(keys.client_secret)
    raise BadKeys


def sign_in_url(vendor: Vendor) -> tuple[str, str]:
    """Where the member agrees, and the state that they must come back with."""
    with _session(vendor) as session:
        return session.create_authorization_url(
            calls.url_of(vendor.sign_in), scope=vendor.scope, **vendor.sign_in_fields
        )


def exchange(vendor: Vendor, code: str) -> JsonObject:
    token = _ask(vendor, lambda session, url: session.fetch_token(url, code=code, **vendor.token_fields))
    if not token.get("refresh_token"):
        raise VendorError("gave no lasting access.")
    return token


def refresh(vendor: Vendor, token: JsonObject) -> JsonObject:
    """What the reply does not repeat is kept: Google sends no new refresh token."""
    fresh = _ask(
        vendor, lambda session, url: session.refresh_token(url, token["refresh_token"], **vendor.token_fields)
    )
    return token | {"expires_at": None} | {name: value for name, value in fresh.items() if value}


def _ask(vendor: Vendor, request: Callable[[OAuth2Session, str], JsonObject]) -> JsonObject:
    """Only a refusal at every address loses the grant. An outage at any of them is passed on as that."""
    bad_keys = []
    for address in vendor.token_addresses:
        with _session(vendor) as session, calls.plain_errors():
            try:
                return dict(request(session, calls.url_of(address)))
            except (BadKeys, Unauthorised, Withheld) as refusal:
                bad_keys.append(isinstance(refusal, BadKeys))
    raise BadKeys if all(bad_keys) else GrantLost("did not accept the sign-in.")


def _session(vendor: Vendor) -> OAuth2Session:
    def checked(response: requests.Response) -> requests.Response:
        if response.status_code in (400, 401) and b"invalid_client" in response.content:
            raise BadKeys
        if response.status_code == 403:  # not one of OAuth's answers, so more likely a firewall's
            raise VendorError("refused the request.")
        if not (token := calls.contents(vendor, response)).get("access_token"):
            raise VendorError("sent no token.")
        response._content = orjson.dumps(token)  # how Authlib's own hooks unwrap a token
        return response

    session = OAuth2Session(
        *keys_of(vendor),
        redirect_uri=callback_url(vendor),
        token_endpoint_auth_method="client_secret_post",
        default_timeout=calls.TIMEOUT_SECONDS,
    )
    session.max_redirects = 0
    for hook in ("access_token_response", "refresh_token_response"):
        session.register_compliance_hook(hook, checked)
    return session
