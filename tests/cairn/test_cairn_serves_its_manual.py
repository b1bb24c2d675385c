"""The manual is read inside Cairn, and each link to it or in it arrives where it says."""

import re
from functools import cache
from html import unescape
from urllib.parse import urldefrag, urljoin

import pytest
from django.template import Context, Template
from django.test import Client

from tests.real_parts import ROOT

pytestmark = pytest.mark.django_db


@cache
def served(path):
    return Client().get(path)


def addresses(html):
    return [unescape(each) for each in re.findall(r'(?:href|src)="(?!https?:)([^"]*)"', html)]


def is_dead(address):
    path, heading = urldefrag(address)
    page = served(path)
    return page.status_code != 200 or bool(heading and not re.search(f'<h[23] id="{heading}">', page.text))


def test_every_help_link_in_the_product_reaches_a_heading():
    templates = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "templates").rglob("*.html"))
    tags = re.findall(r"{% help .*?%}", templates)
    links = addresses(Template("".join(tags)).render(Context()))
    assert len(links) == len(tags) > 0
    assert [link for link in links if is_dead(link)] == []


def test_every_link_and_picture_on_every_page_is_served_and_no_style_is_inline():
    dead = []
    for file in (ROOT / "docs").glob("*.md"):
        path = f"/help/{file.name}"
        main = served(path).text.partition("<main")[2]
        assert "<h1>" in main and ' style="' not in main, path
        dead += [(file.name, link) for link in addresses(main) if is_dead(urljoin(path, link))]
    assert dead == []


@pytest.mark.parametrize("name", ["nothing.md", "../README.md", "pictures", "pictures/../members.md"])
def test_nothing_else_is_served(client, name):
    assert client.get(f"/help/{name}").status_code == 404
