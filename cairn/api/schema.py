"""The OpenAPI schema and its browsable page. They hold nothing of the practice, so anyone may read them."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

from devices.connections.push import APPS

Schema = dict[str, Any]
ERRORS = {
    "400": "The input is wrong. The body names each field at fault, or has a `detail`.",
    "401": "There is no session, or the token is unknown or revoked.",
    "403": "The token has the wrong scope, or a session sent no CSRF token.",
    "404": "There is no such thing, or it is someone else's.",
    "409": "It cannot be done now.",
    "429": "Too many requests. See `Retry-After`.",
}
BODY_ERRORS = {"413": "The body is too large.", "415": "The body is of the wrong type."}


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_rendered(), content_type="application/json")


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")


def add_push(result: Schema, **_: Any) -> Schema:
    """Phones post to a plain Django view, which the generator does not see."""
    count, text = {"type": "integer"}, {"type": "string"}
    receipt = {"records": count, "changed": count, "remarks": {"type": "array", "items": text}}
    sources = [name.replace("_", "-") for name in APPS]
    result["paths"]["/api/v1/push/{source}/"] = {
        "post": {
            "operationId": "push",
            "tags": ["data"],
            "description": "What a phone's export app sends, with a push token.",
            "security": [{"token": []}],
            "parameters": [
                {"in": "path", "name": "source", "required": True, "schema": text | {"enum": sources}}
            ],
            "requestBody": {"required": True} | _json({"type": "object"}),
            "responses": {
                "200": {"description": "Stored."} | _json({"type": "object", "properties": receipt}),
                "411": {"description": "There is no `Content-Length`."},
            },
        }
    }
    return result


def add_errors(result: Schema, **_: Any) -> Schema:
    error = {"type": "object", "properties": {"detail": {"type": "string"}}, "additionalProperties": True}
    result["components"]["schemas"]["Error"] = error
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, meaning in (ERRORS | (BODY_ERRORS if "requestBody" in operation else {})).items():
                body = _json({"$ref": "#/components/schemas/Error"})
                operation["responses"][status] = {"description": meaning} | body
    return result


def _json(shape: Schema) -> Schema:
    return {"content": {"application/json": {"schema": shape}}}


@cache
def _rendered() -> bytes:
    generated = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(OpenApiJsonRenderer().render(generated))
