"""A service's refusal as a form's error, and the reverse."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from accounts.endings import WouldEnd
from accounts.refusal import Refused


@contextmanager
def refusal_as_error(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """So that the page can be shown again with what was typed. A question about endings has its own page."""
    try:
        yield
    except WouldEnd:
        raise
    except Refused as refusal:
        form.add_error(field, str(refusal))


def refuse_unless_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise Refused(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
