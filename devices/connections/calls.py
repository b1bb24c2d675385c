"""One HTTP call to a vendor, with every way of failing turned into a VendorError.

Nothing is tried again here: a sync that fails is due again later, and holds no worker meanwhile.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import requests
from django.conf import settings
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from devices.reading.entries import JsonObject
from devices.reading.vendors import (
    Forbidden,
    RateLimited,
    Unauthorised,
    Vendor,
    VendorAddress,
    VendorError,
    Withheld,
    reading_reply,
)

TIMEOUT_SECONDS = 20  # well within a lease
_last_call: dict[str, float] = {}  # by source, in this process


def url_of(address: VendorAddress) -> str:
    host, path = address
    return f"{settings.VENDOR_ADDRESSES[host]}{path}"


def send(
    vendor: Vendor, method: str, address: VendorAddress, fields: Mapping[str, Any], token: str = ""
) -> JsonObject:
    """The fields go in the query of a GET and the form of a POST. Those that are None are left out."""
    _keep_pace(vendor)
    with plain_errors():
        response = requests.request(
            method,
            url_of(address),
            params=fields if method == "GET" else None,
            data=fields if method == "POST" else None,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
        )
        return contents(vendor, response, may_be_empty=not token)


def contents(vendor: Vendor, response: requests.Response, *, may_be_empty: bool = False) -> JsonObject:
    status = response.status_code
    if status == 429:
        raise _rate_limit(response)
    for words, refusal in vendor.refusals.items():
        if status in (400, 401, 403) and words in response.content:
            raise refusal()
    if status == 401:
        raise Unauthorised("did not accept Cairn's token.")
    if status == 403:
        raise Forbidden("refused the request.")
    if status == 400:
        raise Withheld("refused the request.")
    if not 200 <= status < 300:
        raise VendorError(f"had a problem (HTTP {status}).")
    return {} if may_be_empty and not response.content else vendor.unwrap({**response.json()})


@contextmanager
def plain_errors() -> Iterator[None]:
    """The library's own errors quote the address, which can hold a token."""
    with reading_reply(requests.RequestException):
        try:
            yield
        except requests.Timeout:
            raise VendorError("did not answer in time.") from None
        except requests.ConnectionError:
            raise VendorError("could not be reached.") from None


def _rate_limit(response: requests.Response) -> RateLimited:
    try:
        return RateLimited(Retry().parse_retry_after(response.headers["Retry-After"]))
    except (KeyError, InvalidHeader):
        return RateLimited()


def _keep_pace(vendor: Vendor) -> None:
    free_at = _last_call.get(vendor.source, 0) + 60 / vendor.calls_a_minute
    time.sleep(max(0, free_at - time.monotonic()))
    _last_call[vendor.source] = time.monotonic()
