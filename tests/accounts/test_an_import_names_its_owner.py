"""The address that comes with a history is the only one that a lead can invite to it."""

import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import Member
from accounts.services.invitations import invite
from tests.accounts.test_giving_a_history_is_on_record import ANSWERS

ONE = "date,steps\n2026-06-01,9000\n"
MANY = """member,E-mail,date,steps
ann,Ann@Example.org,2026-06-01,9000
ann,,2026-06-02,9100
bob,,2026-06-01,7000
cat,cat@example.org,2026-06-01,5000
cat,kat@example.org,2026-06-02,5100
dan,ask him,2026-06-01,4000
"""


@pytest.fixture
def run(practice, tmp_path):
    def import_data(table, *options):
        (tmp_path / "days.csv").write_text(table)
        call_command("import_data", tmp_path / "days.csv", "--create", *options)

    return import_data


def owners():
    return dict(Member.objects.filter(user=None).values_list("handle", "owner_email"))


def test_a_table_gives_each_owner_and_a_doubtful_address_names_nobody_but_loses_no_data(run, capsys):
    run(MANY)
    assert owners() == {"ann": "ann@example.org", "bob": "", "cat": "", "dan": ""}
    assert all(member.days.exists() for member in Member.objects.filter(user=None))
    warnings = capsys.readouterr().err
    assert "cat: The table gives 2" in warnings and "dan: 'ask him' is not" in warnings
    assert "does not know" not in warnings


def test_one_persons_rows_take_only_their_own_address(run):
    run(MANY, "--member", "ann")
    assert owners() == {"ann": "ann@example.org"}


def test_the_option_names_an_owner_whom_a_later_import_keeps_and_cannot_replace(run):
    run(ONE, "--member", "ann", "--email", "Ann@example.org")
    run(ONE, "--member", "ann")
    with pytest.raises(CommandError, match="meant for ann@"):
        run(ONE, "--member", "ann", "--email", "eve@example.org")
    with pytest.raises(CommandError, match="not an email address"):
        run(ONE, "--member", "bob", "--email", "bob")
    assert owners() == {"ann": "ann@example.org"}


def test_no_history_goes_to_someone_who_got_its_handle_first(practice, run, capsys):
    invite(by=practice.lead, role="member", name="Ann", email="lena2@example.org")
    run(MANY + "mia,other@example.org,2026-06-01,1000\n")
    warnings = capsys.readouterr().err
    assert "ann is meant for lena2@" in warnings and "mia belongs to the login mia@" in warnings
    assert set(Member.objects.exclude(days=None).values_list("handle", flat=True)) == {"bob", "cat", "dan"}


@pytest.fixture
def taken_by_the_lead(practice):
    """The lead has used the link of Ann's invitation."""
    browser, sent = Client(), invite(by=practice.lead, role="member", name="Ann", email="ann@example.org")
    browser.post(sent.path, ANSWERS)
    return browser


@pytest.mark.parametrize(
    "given", [(MANY, "--member", "ann"), (ONE, "--member", "ann", "--email", "ann@example.org")]
)
def test_data_for_an_address_waits_until_the_login_has_read_that_mailbox(taken_by_the_lead, run, smtp, given):
    with pytest.raises(CommandError, match="has not yet shown"):
        run(*given)
    assert not Member.objects.get(handle="ann").has_history
    link = re.search(r"https?://[^/]+(\S+)", smtp.to("ann@example.org")[-1].get_content())[1]
    taken_by_the_lead.post(link.replace(":", "x"), {"email": "ann@example.org"})
    with pytest.raises(CommandError, match="has not yet shown"):
        run(*given)
    taken_by_the_lead.post(link)  # only now is it Ann
    run(*given)
    assert Member.objects.get(handle="ann").days.exists()


def test_a_link_that_no_lead_saw_proves_the_address(practice, run):
    run(MANY, "--member", "ann")
    ann = Member.objects.get(handle="ann")
    sent = invite(by=practice.lead, role="member", name="Ann", email="ann@example.org", history=ann)
    Client().post(sent.path, ANSWERS)
    run(MANY, "--member", "ann")
    assert ann.imports.count() == 2


def test_with_no_address_the_importer_is_shown_the_login_and_a_terminal_asks_once(
    taken_by_the_lead, run, capsys, monkeypatch
):
    typed = io.StringIO("\ny\n")
    monkeypatch.setattr(typed, "isatty", lambda: True, raising=False)
    monkeypatch.setattr("sys.stdin", typed)
    with pytest.raises(CommandError, match="did not confirm"):
        run(ONE, "--member", "ann")
    assert "the login ann@example.org, who has not confirmed" in capsys.readouterr().out
    assert not Member.objects.get(handle="ann").has_history
    run(ONE, "--member", "ann")
    run(ONE, "--member", "ann")
    assert "the login ann@example.org" in capsys.readouterr().err
