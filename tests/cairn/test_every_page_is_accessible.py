"""Each page fits a phone and passes axe-core, in turn on a light phone and a dark laptop."""

from axe_playwright_python.base import AXE_FILE_PATH
from django.test import Client
from django.urls import reverse

from tests.practice import PASSWORD, signed_in
from tests.routes import COACH, LEAD, MEMBER, STRANGER, all_routes

SCREENS = ((390, "light"), (1200, "dark"))
BROKEN_RULES = "axe.run({resultTypes: ['violations']}).then(run => run.violations.map(rule => rule.id))"


def pages(practice):
    """The path of each whole page, with the cookies of the person whom it is for."""
    routes = all_routes(practice)
    clients = {STRANGER: Client()} | {who: signed_in(getattr(practice, who)) for who in (MEMBER, COACH, LEAD)}
    for client in clients.values():
        client.post(reverse("account_reauthenticate"), {"password": PASSWORD})  # some pages ask for it again
    for route in routes:
        if client := next((client for who, client in clients.items() if who in route.allowed), None):
            path = reverse(route.name, args=route.args)
            if client.get(path).getvalue().lstrip().startswith(b"<!doctype html>"):
                yield path, {name: cookie.value for name, cookie in client.cookies.items()}


def test_every_page_is_accessible_and_fits_the_screen(mined, live_server, new_page):
    mined.approve(mined.finding("rule"))
    page, faults, walked = new_page(service_workers="block", reduced_motion="reduce"), [], []
    page.add_init_script(path=AXE_FILE_PATH)
    for path, cookies in pages(mined):
        page.context.clear_cookies()
        page.context.add_cookies(
            [{"name": name, "value": value, "url": live_server.url} for name, value in cookies.items()]
        )
        # One screen a page keeps this quick, and the pages share their parts.
        width, scheme = SCREENS[len(walked) % 2]
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": SCREENS[0][0], "height": 850})
        page.goto(live_server.url + path)
        page.wait_for_selector(".opblock" if path == reverse("api_docs") else "h1")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((path, "wider than a phone"))
        page.set_viewport_size({"width": width, "height": 850})
        faults += [(path, rule) for rule in page.evaluate(BROKEN_RULES)]
        walked.append(path)
    assert {"/me/", "/queue/", "/people/", "/sign-in/", "/settings/privacy/delete/", "/api/docs/"} <= set(
        walked
    )
    assert not faults
