"""Follows every link as each role, and times each page. It runs inside a practice that has lived a year.

Following links means that a new page is measured without being listed anywhere.
"""

import html
import re
import time
import tracemalloc
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import Resolver404, get_resolver, resolve, reverse

from accounts.api.limits import PerPerson
from accounts.models import Consent, Member, User
from accounts.selectors import coached, coaches
from benchmarks.cost import Cost
from coaching.caseload.models import Case
from coaching.messages.models import Message
from coaching.review.selectors.triage import QueueState

LINK = re.compile(r'(?:href="|hx-get=")([/?][^"#]*)')
FROM_THE_END = b64encode(b"r=1").decode()  # the cursor of an API list's last page
UNLINKED = {
    "members": ["?q=member", "?group=Group+1"],
    "people": ["?q=member"],
    "api_findings": [f"?state={state}" for state in QueueState.values],
}
TOLD_APART = ("days", "state")  # options of which each value is a page of its own


def walk(repeats: int, roles: list[str]) -> dict[str, list[Cost]]:
    """By role, route and options, what each of these many requests cost."""
    PerPerson.rate = "300/second"  # requests are still counted, but no walk is quick enough to be refused
    member = Member.objects.get(handle="m0")
    assert member.coach and member.user
    viewers = {"coach": member.coach, "member": member.user, "lead": User.objects.get(is_lead=True)}
    costs = {}
    for role in roles:
        client = signed_in(viewers[role])
        for page, path in _pages(client, member):
            costs[f"{role} {page}"] = costs_of(partial(_get, client, path), repeats)
    return costs


def routes() -> dict[str, list[str]]:
    """Each route's name, with the names of its arguments."""
    known: Any = get_resolver().reverse_dict
    return {name: known[name][0][0][1] for name in known if isinstance(name, str)}


def join_caseloads(count: int) -> None:
    coach = Member.objects.get(handle="m0").coach
    assert coach
    others = coaches().exclude(pk=coach.pk)[: count - 1]
    everyone = list(coached().filter(coach__in=list(others)).values_list("pk", flat=True))
    for model in (Consent, Case, Message):
        model.objects.filter(member__in=everyone).update(coach=coach)
    Member.objects.filter(pk__in=everyone).update(coach=coach)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _pages(client: Client, member: Member) -> Iterator[tuple[str, str]]:
    """One path for each route and set of options, and the far end of each list."""
    paths, seen = list(_starts(member)), set()
    for path in paths:  # grows as links are found
        if not (page := _name(path)) or page in seen:
            continue
        response = client.get(path)
        if response.status_code >= 500:
            raise RuntimeError(f"{path} answered {response.status_code}.")
        if response.status_code != 200 or response.streaming:  # downloads have a benchmark of their own
            continue
        seen.add(page)
        text, joiner = response.content.decode(errors="replace"), "&" if "?" in path else "?"
        if '"next":"' in text and "cursor=" not in path:
            paths.append(f"{path}{joiner}cursor={FROM_THE_END}")
        if 'aria-label="Pages"' in text and "page=" not in path:
            paths.append(f"{path}{joiner}page=99999")
        paths += [urljoin(path, html.unescape(link)) for link in LINK.findall(text)]
        yield page, path


def _starts(member: Member) -> Iterator[str]:
    """The routes that take nothing or a member. They include the API, to which no page links."""
    for name, wanted in routes().items():
        if set(wanted) <= {"member_id"} and name != "health":  # no workers run here
            path = reverse(name, kwargs=dict.fromkeys(wanted, member.pk))
            yield from (path + options for options in ("", *UNLINKED.get(name, ())))


def _name(path: str) -> str | None:
    parts = urlsplit(path)
    try:
        route = resolve(parts.path).url_name
    except Resolver404:
        return None
    options = parse_qs(parts.query, keep_blank_values=True)
    deep = {"cursor", "page"} & options.keys()
    names = sorted(options.keys() - deep)
    told = (f"{name}={options[name][0]}" if name in TOLD_APART else name for name in names)
    return " ".join([str(route), *told, *(["(last page)"] if deep else [])])


def signed_in(user: User) -> Client:
    import_module("cairn.wsgi")  # start as a web server does
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client


def costs_of(act: Callable[[], object], repeats: int) -> list[Cost]:
    """After one run that counts its memory and queries, which slows it."""
    tracemalloc.start()
    with CaptureQueriesContext(connection) as queries:
        act()
    megabytes, count = tracemalloc.get_traced_memory()[1] / 1e6, len(queries)
    tracemalloc.stop()
    costs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        act()
        costs.append(Cost(time.perf_counter() - wall, time.process_time() - cpu, megabytes, count))
    return costs


def _get(client: Client, path: str) -> None:
    if (status := client.get(path).status_code) != 200:
        raise RuntimeError(f"{path} answered {status}.")
