"""A page writes dozens of addresses, and Django matches each against its pattern again every time."""

from datetime import date
from functools import lru_cache
from typing import Any

from django.contrib.staticfiles.storage import staticfiles_storage
from django.urls import get_resolver


def remember_addresses() -> None:
    """Only those made of ids and dates, so that no token is kept."""
    resolver: Any = get_resolver()
    afresh = resolver._reverse_with_prefix
    remembered = lru_cache(maxsize=4096, typed=True)(afresh)

    def reverse(name: object, prefix: str, *args: object, **kwargs: object) -> Any:
        plain = not kwargs and all(type(each) in (int, date) for each in args)
        return (remembered if plain else afresh)(name, prefix, *args, **kwargs)

    resolver._reverse_with_prefix = reverse
    files: Any = staticfiles_storage
    files.url = lru_cache(maxsize=256)(files.url)
