"""Real processes, as a practice runs them."""

import sqlite3
from contextlib import closing

import httpx
import pytest

from tests.practice import PASSWORD
from tests.real_parts import PATIENCE, eventually

TAG = "zorbing"
JOIN = """
from accounts.models import Member
from tests.practice import login, share
Member.objects.update(user=login("Mia"))
share(Member.objects.get())
"""


def test_the_deployment_check_is_clean_with_an_https_address(installation):
    installation.env["CAIRN_PUBLIC_URL"] = "https://cairn.example.org"
    said = installation.run("check", "--deploy", "--fail-level", "DEBUG").stdout
    assert "no issues (0 silenced)" in said  # which includes secure cookies


@pytest.mark.usefixtures("migrated")
def test_the_log_keeps_no_health_data_or_secret_and_the_disk_nothing_of_a_deleted_member(installation, capfd):
    data = installation.folder / "data"
    installation.serve()
    (installation.folder / "days.csv").write_text(f"date,steps,tag:{TAG}\n2026-03-04,23457,1\n")
    installation.run("import_data", "--member", "mia", "--create", "days.csv")
    installation.run("shell", "-c", JOIN)
    log = []

    def logged(text):
        log.append(capfd.readouterr().err)
        return text in "".join(log)

    def sql(statement):
        with closing(sqlite3.connect(data / "cairn.sqlite3", timeout=PATIENCE)) as database, database:
            return database.execute(statement).fetchall()

    def on_disk():
        return [path.name for path in data.glob("cairn.sqlite3*") if TAG.encode() in path.read_bytes()]

    web = httpx.Client(
        base_url=installation.address, follow_redirects=True, trust_env=False, timeout=PATIENCE
    )
    web.headers["Connection"] = "close"  # or the server may close an idle one just as it is used
    with web:

        def post(path, **fields):
            web.get(path)
            return web.post(path, data=fields | {"csrfmiddlewaretoken": web.cookies["csrftoken"]})

        post("/sign-in/", login="mia@example.org", password=PASSWORD)
        assert TAG in web.get("/api/v1/members/1/days/").text
        web.get("/join/a-secret-link/")
        web.get("/api/v1/members/", headers={"Authorization": "Bearer a-secret-token"})
        # A value of the wrong type makes a page and the workers fail, with errors that quote it.
        sql("""UPDATE devices_day SET "values" = '{"steps": "zorbing", "zorbing": 23457}'""")
        sql("UPDATE accounts_member SET revision = revision + 1")
        assert web.get("/api/v1/members/1/days/").status_code == 500
        assert web.get("/members/1/days/").status_code == 500
        eventually(lambda: logged("Internal Server Error") and logged("failed for mined"))
        secrets = [TAG, "23457", PASSWORD, "a-secret", "mia@", *web.cookies.values()]

        assert on_disk()
        confirmed = post("/confirm/?next=/settings/privacy/delete/", password=PASSWORD)
        assert (confirmed.status_code, confirmed.url.path) == (200, "/settings/privacy/delete/"), (
            confirmed.text
        )
        assert "Your data is deleted" in post("/settings/privacy/delete/", sure="on").text
        eventually(lambda: not sql("SELECT 1 FROM accounts_refit"))
    assert not on_disk()
    assert not list(filter(logged, [*secrets, (data / "secret-key").read_text()]))
