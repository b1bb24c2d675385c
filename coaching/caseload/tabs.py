"""The tabs of a member's pages, as their coach sees them."""

from typing import Any, NamedTuple

from accounts.models import Member
from coaching.today.selectors.pages_in_use import pages_in_use


class Page(NamedTuple):
    tab: str  # what its template calls it
    route: str
    label: str


SECTIONS = {
    "Overview": [Page("overview", "member", "Overview")],
    "Data": [
        Page("trends", "member_trends", "Trends"),
        Page("days", "days", "Days"),
        Page("training", "training", "Training"),
        Page("measures", "member_measures", "Measures"),
        Page("good_nights", "good_nights", "Good nights"),
        Page("routine", "member_routine", "Routine"),
        Page("upload", "upload", "Add data"),
    ],
    "Findings": [Page("findings", "member_findings", "All findings"), Page("habits", "habits", "Habits")],
    "Advice": [
        Page("advice", "member_advice", "Sent"),
        Page("results", "member_results", "Results"),
        Page("sleep_schedule", "sleep_schedule", "Sleep schedule"),
    ],
    "Messages": [
        Page("messages", "member_messages", "Messages"),
        Page("weeks", "member_weeks", "Weekly reviews"),
    ],
}


def member_tabs(member: Member, tab: str) -> dict[str, Any]:
    (section,) = (title for title, pages in SECTIONS.items() if any(page.tab == tab for page in pages))
    offered = pages_in_use(member, member.analysed_kinds) if section == "Data" else {}
    offered["upload"] = member.consent.coach_may_upload
    pages = [page for page in SECTIONS[section] if page.tab == tab or offered.get(page.tab, True)]
    return {"member": member, "sections": SECTIONS, "section": section, "pages": pages, "tab": tab}
