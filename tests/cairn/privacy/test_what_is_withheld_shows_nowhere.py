"""Every route, as the coach and as the lead, looking for what they may not see."""

import re
from itertools import product

from django.db import transaction
from django.urls import reverse
from django.utils.html import escape

from accounts.kinds import EVERYTHING, Kind
from coaching.caseload.services.summaries import refresh_summaries
from insights.selectors import finding_text
from insights.services.mining import mine_practice
from tests.cairn.privacy.conftest import AS_SHOWN, WORDS, history
from tests.cairn.test_routes import text_of, visit
from tests.insights.routines.made_up import give_minutes, minutes
from tests.practice import LAST_DAY, give_days, share, signed_in
from tests.routes import COACH

NONCES = re.compile(r"[A-Za-z0-9]{64}|[0-9a-f-]{36}")


def paths(practice):
    member = practice.member
    listed = [reverse(route.name, args=route.args) for route in practice.routes]
    findings = [reverse("finding", args=[each.pk]) for each in member.findings.all()]
    return [path for path in listed + findings if "schema" not in path]  # slow, and the same for everyone


def pages(client, paths):
    return {path: NONCES.sub("", client.get(path).getvalue().decode(errors="replace")) for path in paths}


def showing(pages, secrets):
    whole = re.compile("|".join(rf"(?<![\w.]){re.escape(secret)}(?!\d)" for secret in secrets))
    return {path: found[0] for path, text in pages.items() if (found := whole.search(text))}


def made_from(member, kind):
    findings = [each for each in member.findings.filter(standing=True) if kind & each.kinds]
    words = [finding_text(each, {}).sentence for each in findings]
    words += [sent.action for sent in member.recommendations.all() if kind & sent.kinds]
    return [*AS_SHOWN[kind], *words, *map(escape, words)]


def catch_up():
    assert not mine_practice().failed
    refresh_summaries()


def test_a_withdrawn_kind_is_gone_from_every_route_before_any_worker_has_run(full):
    coach, walk = signed_in(full.coach), paths(full)
    shared = pages(coach, walk)
    for kind in Kind:
        secrets = made_from(full.member, kind)
        assert showing(shared, AS_SHOWN[kind])
        share(full.member, kinds=EVERYTHING & ~kind)
        assert not showing(pages(coach, walk), secrets), kind


def test_with_no_kind_shared_nothing_that_a_coach_sends_brings_any_back_or_removes_any(full):
    member, full.sessions = full.member, {COACH: signed_in(full.coach).session.session_key}
    secrets = [secret for kind in Kind for secret in made_from(member, kind)]
    secrets += ["Time asleep", "weight_kg"]
    share(member, kinds=Kind(0))
    answers = {}
    for number, (route, method) in enumerate(product(full.routes, ("get", "post"))):
        if COACH in route.allowed and route.name != "api_schema":
            response, writes = visit(full, COACH, route, method)
            answers[route.name, method, number] = text_of(response)
            assert not [sql for sql in writes if '"devices_event"' in sql], route.name
    assert not showing(answers, secrets)
    dated = showing(answers, [str(LAST_DAY), "28 Jun"])
    assert {name for name, _, _ in dated} == {"day"}  # its address gives the date


def test_other_values_in_a_withheld_kind_change_nothing_that_the_coach_sees(full):
    """This also catches what is worked out from them, which no search for the values would."""
    coach, member = signed_in(full.coach), full.member
    walk = [path for path in paths(full) if coach.get(path).status_code == 200]
    for kind in Kind:
        with transaction.atomic():
            share(member, kinds=EVERYTHING & ~kind)
            catch_up()
            before = pages(coach, walk)
            give_days(member, history(7, kind))
            if kind is Kind.ACTIVITY:
                give_minutes(member, minutes(12, seed=3), LAST_DAY)
            catch_up()
            for path, text in pages(coach, walk).items():
                assert text == before[path], (kind, path)
            transaction.set_rollback(True)


def test_a_lead_sees_no_health_data_by_any_route(full):
    lead, walk = signed_in(full.lead), paths(full)
    secrets = [*WORDS.values(), *(secret for kind in Kind for secret in made_from(full.member, kind))]
    coaches = pages(signed_in(full.coach), walk)
    assert all(showing(coaches, [words]) for words in WORDS.values())
    assert not showing(pages(lead, walk), secrets)


def test_every_page_that_shows_a_coach_anything_of_a_member_is_logged(full):
    coach, member = signed_in(full.coach), full.member
    secrets = [*WORDS.values(), *(secret for kind in Kind for secret in made_from(member, kind))]
    telling = showing(pages(coach, paths(full)), secrets)
    assert len(telling) > 10
    for path in telling:
        member.accesses.all().delete()
        coach.get(path)
        assert member.accesses.filter(viewer=full.coach).exists(), path
    assert "Cleo opened your" in signed_in(member).get(reverse("privacy")).text
