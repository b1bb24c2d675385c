"""How much one caller may ask."""

from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

import orjson
from django.core.cache import caches
from django.utils.connection import ConnectionProxy
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from accounts.api.callers import caller_of
from accounts.storage_faults import skipped_if_full

if TYPE_CHECKING:
    from rest_framework.views import APIView

MOST_JSON_BYTES = 100_000


class TooLarge(APIException):
    status_code = 413


class SmallJSON(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        if len(body := stream.read(MOST_JSON_BYTES + 1)) > MOST_JSON_BYTES:
            raise TooLarge(f"A JSON body can be {MOST_JSON_BYTES // 1000} kB at most.")
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as fault:
            raise ParseError(f"The body is not JSON: {fault}") from None


class PerPerson(SimpleRateThrottle):
    """One allowance for a person's session and all their tokens, so that more tokens buy nothing."""

    rate = "300/minute"
    cache: Any = ConnectionProxy(caches, "api_rates")

    def throttle_success(self) -> bool:
        with skipped_if_full("the count of API requests"):
            super().throttle_success()
        return True

    def get_cache_key(self, request: Request, view: "APIView") -> str:
        caller = caller_of(request)
        person = caller.user or caller.member
        assert person
        return f"api:{person._meta.model_name}:{person.pk}"
