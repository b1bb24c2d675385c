"""The address that comes with a history is the only one that a lead can invite to it."""

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Member
from accounts.services.invitations import invite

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
