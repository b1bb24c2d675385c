import logging
import traceback
from copy import copy
from typing import Any

from django.conf import settings
from django.http import HttpRequest


class Discreet(logging.Formatter):
    """Logs where an exception happened but not its message, which can quote a member's data, and a
    request's route but not its address, which can hold the secret of an invitation or a reset."""

    def format(self, record: logging.LogRecord) -> str:
        if settings.DEBUG:
            return super().format(record)
        record = copy(record)
        record.exc_text = None  # another handler may have left the full text here
        if isinstance(record.args, dict):  # Celery's, where `exc` is the exception as text
            record.args = record.args | {"exc": "see below"}
        elif record.args:
            record.args = tuple(_plain(arg, getattr(record, "request", None)) for arg in record.args)
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        if settings.DEBUG or ei[0] is None:
            return super().formatException(ei)
        return "".join([*traceback.format_tb(ei[2]), ei[0].__qualname__])


def _plain(arg: object, request: object) -> object:
    if isinstance(request, HttpRequest) and arg == request.path:
        return request.resolver_match.route if request.resolver_match else "an unknown page"
    return type(arg).__name__ if isinstance(arg, BaseException) else arg
