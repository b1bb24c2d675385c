"""Each link in the manual, and each page of it that the code names, leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
CODE = ("accounts", "benchmarks", "cairn", "coaching", "devices", "insights", "templates", "tests")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    dead = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert dead == []


def test_every_page_is_one_click_from_the_readme():
    assert {page.resolve() for page in DOCS} <= {target for target, _ in links(README)}


def test_every_page_that_the_code_names_exists():
    files = [
        file for folder in CODE for file in (ROOT / folder).rglob("*") if file.suffix in (".py", ".html")
    ]
    texts = (file.read_text(encoding="utf-8") for file in [*files, ROOT / "compose.yaml"])
    named = {name for text in texts for name in re.findall(r"\bdocs/([\w-]+\.md)", text)}
    assert named
    assert named <= {page.name for page in DOCS}
