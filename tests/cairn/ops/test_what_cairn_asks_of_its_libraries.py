"""CI also runs these on the lowest versions that are allowed."""

from allauth.account.adapter import get_adapter
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.real_parts import ROOT


def requirements(name):
    lines = (ROOT / name).read_text().splitlines()
    return [Requirement(line) for line in lines if line.strip() and not line.startswith("#")]


def test_every_requirement_is_locked_at_a_version_that_it_allows():
    locked = {each.name: next(iter(each.specifier)).version for each in requirements("requirements.lock")}
    for each in requirements("requirements.txt"):
        assert locked[canonicalize_name(each.name)] in each.specifier, "see the first lines of the lock"


def test_behind_the_proxy_each_visitor_has_their_own_address(rf, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    request = rf.get("/", headers={"X-Forwarded-For": "198.51.100.1, 203.0.113.7"})
    assert get_adapter().get_client_ip(request) == "203.0.113.7"
