from typing import Any

from django import forms


class NameField(forms.CharField):
    """One line, so that it is safe in an email's subject."""

    def __init__(self, max_length: int = 100, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())
