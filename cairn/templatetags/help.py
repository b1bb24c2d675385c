from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(name="help")
def help_link(place: str) -> str:
    """A question mark that opens "page.md#heading" of the manual in a new tab, so that no form is lost."""
    page, _, heading = place.partition("#")
    link = '<a class="help" href="{}#{}" target="_blank" aria-label="Help" title="Opens in a new tab"></a>'
    return format_html(link, reverse("manual", args=[page]), heading)
