from typing import Any

from django import template

from accounts.models import Hold
from cairn.ops.set_up import PARTS
from cairn.ops.upkeep import backup_is_coming

register = template.Library()


@register.inclusion_tag("cairn/set_up.html")
def set_up_list() -> dict[str, Any]:
    return {
        "hold": Hold.objects.first(),
        "parts": [(part, bool(part.is_set_up()), part.last) for part in PARTS.values()],
        "backup_is_coming": backup_is_coming(),
    }
