from itertools import chain
from typing import Any

from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

PLAIN_INPUTS = frozenset(
    f"django/forms/widgets/{name}.html"
    for name in ("text", "number", "time", "hidden", "checkbox", "radio_option")
)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"

    def render(self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None) -> str:
        """A plain input is written as Django's three nested templates would, in a tenth of the time."""
        if template_name not in PLAIN_INPUTS or context["widget"].get("wrap_label"):
            return super().render(template_name, context, request)
        widget = context["widget"]
        value = {} if widget["value"] is None else {"value": widget["value"]}
        pairs = chain(
            {"type": widget["type"], "name": widget["name"], **value}.items(), widget["attrs"].items()
        )
        written = (
            name if said is True and name != "value" else f'{name}="{conditional_escape(said)}"'
            for name, said in pairs
            if said is not False or name == "value"
        )
        return SafeString(f"<input {' '.join(written)}>")
