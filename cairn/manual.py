"""Cairn serves its own manual. A page keeps its file's name, so the links between pages work as written."""

import re
from itertools import pairwise

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

DOCS = settings.BASE_DIR / "docs"


@login_not_required  # people ask what they are agreeing to before they have joined
@require_safe
def manual(request: HttpRequest, name: str) -> HttpResponse:
    files = {file.relative_to(DOCS).as_posix(): file for file in DOCS.rglob("*.*")}
    if name not in files:
        raise Http404
    if name.endswith(".png"):
        return HttpResponse(files[name].read_bytes(), content_type="image/png")
    return render(request, "cairn/manual.html", _page(files[name].read_text(encoding="utf-8")))


def _page(text: str) -> dict[str, object]:
    markdown = MarkdownIt("js-default")  # it has tables, and escapes any HTML
    tokens = markdown.parse(text)
    sections = {}
    for token, inside in pairwise(tokens):
        token.attrs.pop("style", None)  # a column's alignment, which the content security policy forbids
        if token.type == "heading_open":  # with the id that GitHub gives it
            token.attrs["id"] = re.sub(r"[^\w -]", "", inside.content.lower()).replace(" ", "-")
            if token.tag == "h2":
                sections[token.attrs["id"]] = inside.content
        if token.type in ("table_open", "fence"):
            token.attrs["tabindex"] = 0  # so that a keyboard can scroll a wide one
        for link in inside.children or ():
            if str(link.attrs.get("href")).startswith("../"):  # the source code is not served
                del link.attrs["href"]
    body = markdown.renderer.render(tokens[3:], markdown.options, {})  # the first three are the title
    return {"title": tokens[1].content, "sections": sections, "body": body}
