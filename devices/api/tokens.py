from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.api.callers import Caller
from accounts.two_factor import must_enrol
from devices.connections.tokens import coach_token_in, token_in
from devices.models.connections import CoachToken, Token


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Caller, Token | CoachToken] | None:
        header = request.headers.get("Authorization", "")
        if not header.lower().startswith("bearer"):
            return None
        if not (token := token_in(header) or coach_token_in(header)):
            raise AuthenticationFailed("The token is not known, has expired, or was revoked.")
        if token.scope == Token.Scope.PUSH:
            raise PermissionDenied("A push token can only send data.")
        if token.scope == Token.Scope.READ and request.method not in SAFE_METHODS:
            raise PermissionDenied("A read token can only read.")
        if isinstance(token, Token):
            return Caller(token.member.user, member=token.member), token
        if must_enrol(token.coach):
            raise PermissionDenied(
                "The practice requires two-factor sign-in. Set it up, and this works again."
            )
        return Caller(token.coach, coach=token.coach), token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A member's or a coach's token."}
