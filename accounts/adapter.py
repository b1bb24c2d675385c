from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from accounts.services.logins import recall_address
from accounts.services.password_resets import ask_for_reset


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if "password" in template:  # signing in and out need no announcement
            super().add_message(request, level, template, *args, **kwargs)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        super().pre_authenticate(request, **credentials)
        recall_address(credentials.get("email", ""))

    def clean_email(self, email: str) -> str:
        """Called with the address that a password reset is asked for."""
        recall_address(email)
        return email

    def send_password_reset_mail(self, user: Any, email: str, context: dict[str, Any]) -> None:
        ask_for_reset(user=user)
