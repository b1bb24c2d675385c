"""From an empty practice to approved advice, in a browser, against real `serve` processes."""

import re
import subprocess
from datetime import datetime, timedelta
from random import Random

import pytest
import trustme
from playwright.sync_api import expect

from tests.practice import PASSWORD
from tests.real_parts import eventually, free_port, program
from tests.reference import reference


@pytest.fixture
def made_up_export(tmp_path):
    """Twenty weeks of Sleep Cycle, with late weekends, poor Sundays and one broken row."""
    random, rows = (
        Random(1),
        ["Start;End;Sleep quality;Time in bed;Wake up;Sleep Notes;Heart rate;Activity (steps)"],
    )
    for night in range(140):
        start = datetime(2026, 4, 6, 22, 30) + timedelta(night, minutes=random.randint(-20, 20))
        start += timedelta(minutes=75 * (night % 7 in (4, 5)))
        length = random.randint(440, 490)
        quality = random.randint(78, 90) - 25 * (night % 7 == 6)
        rows.append(
            f"{start};{start + timedelta(minutes=length)};{quality}%;{length // 60}:{length % 60:02};;;;0"
        )
    path = tmp_path / "sleepdata.csv"
    path.write_text("\n".join([*rows, "2026-08-24 22:3"]))
    return path


@pytest.fixture
def tls_proxy(installation, tmp_path):
    """Caddy, set up as docs/running.md says but with a certificate of our own."""
    caddy, port = program("caddy"), free_port()
    trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")
    (tmp_path / "Caddyfile").write_text(
        "{\n admin off\n auto_https off\n}\n"
        f"https://localhost:{port} {{\n bind 127.0.0.1\n tls site.pem site.pem\n"
        f" reverse_proxy 127.0.0.1:{installation.port}\n}}\n"
    )
    process = subprocess.Popen([caddy, "run"], cwd=tmp_path, env={"HOME": str(tmp_path)})
    yield f"https://localhost:{port}"
    process.kill()
    process.wait()


def test_on_one_machine_with_no_mail_server(installation, new_page, made_up_export):
    walk(installation, new_page, made_up_export, "140", "6 Apr 2026 to 23 Aug 2026")
    filed = installation.folder / "data" / "mail"
    eventually(lambda: any("/me/recommendations/" in path.read_text() for path in filed.iterdir()))


def test_a_real_export_on_postgres_and_redis_behind_https_with_real_email(
    installation, new_page, postgres_and_redis, smtp, tls_proxy
):
    export = reference("exports", "sleep_cycle", "a", "sleepdata.csv")
    installation.env |= postgres_and_redis
    installation.env |= {"EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}", "CAIRN_PUBLIC_URL": tls_proxy}
    installation.address = tls_proxy
    member = walk(installation, new_page, export, r"4\d\d", "29 Aug 2017 to 15 Jan 2019")

    assert all(cookie["secure"] for cookie in member.context.cookies())
    notice = eventually(lambda: [m for m in smtp.to("mia@example.org") if "recommendation" in m["Subject"]])
    assert len(notice) == 1 and "wind down" not in notice[0].get_content()
    member.goto(re.search(rf"{tls_proxy}/me/\S+", notice[0].get_content())[0])
    expect(member.get_by_text("Start to wind down at ten.")).to_be_visible()


def walk(installation, new_page, export, nights, dates):
    first_link = re.search(r"\S+/join/\S+", installation.serve())[0]
    assert first_link.startswith(installation.address)
    lead, coach, member = (new_page(width, ignore_https_errors=True) for width in (1280, 1280, 390))

    lead.goto(first_link)
    lead.get_by_label("Your name").fill("Lena")
    lead.get_by_label("Email").fill("lena@example.org")
    finish_joining(lead)
    lead.get_by_role("button", name="accept it").click()

    coach.goto(invite(lead, installation, "Cleo", "Coach"))
    finish_joining(coach)
    member.goto(invite(lead, installation, "Mia", "Member", coach="Cleo"))
    member.get_by_label("Time zone").select_option("America/Denver")
    member.get_by_label("Share my data with Cleo").check()
    member.get_by_label("Yes, let my statistics help").check()
    finish_joining(member)

    member.get_by_role("link", name="Add data").first.click()
    member.get_by_label("Files, or a zip").set_input_files(export)
    member.get_by_role("button", name="Upload").click()
    expect(member.locator("#import dd").first).to_have_text(re.compile(f"^{nights}$"))
    expect(member.locator("#import")).to_contain_text(dates)
    expect(member.locator("#import")).to_contain_text("Skipped")
    member.get_by_role("button", name="See the nights").click()
    member.wait_for_function("() => window.Chart?.getChart(document.querySelector('.nights canvas'))")
    eventually(lambda: not list((installation.folder / "data" / "uploads").iterdir()))

    cards = coach.locator("article:has(canvas)")
    eventually(lambda: coach.goto(f"{installation.address}/queue/") and cards.count() >= 2)
    approved, rejected = (cards.nth(n).get_by_label("What we found").input_value() for n in (0, 1))
    member.goto(f"{installation.address}/me/")
    assert approved not in member.content()
    cards.first.get_by_label("What to try").fill("Start to wind down at ten.")
    cards.first.get_by_role("button", name="Approve").click()
    expect(coach.get_by_text("Approved.")).to_be_visible()
    cards.first.get_by_role("button", name="Reject").click()
    expect(coach.get_by_text("Rejected.")).to_be_visible()

    eventually(lambda: member.reload() and approved in member.content())
    member.get_by_text("has sent you something to try").click()
    expect(member.get_by_text("Start to wind down at ten.").first).to_be_visible()
    assert rejected not in member.content()
    return member


def invite(lead, installation, name, role, coach=None):
    lead.goto(f"{installation.address}/people/invite/")
    lead.get_by_label("Name", exact=True).fill(name)
    lead.get_by_label("Email", exact=True).fill(f"{name.lower()}@example.org")
    lead.get_by_label("Role", exact=True).select_option(label=role)
    if coach:
        lead.get_by_label("Their coach").select_option(label=coach)
    lead.get_by_role("button", name="Make the invitation").click()
    said = "An email is on its way" if "EMAIL_URL" in installation.env else "No email was sent"
    expect(lead.get_by_text(said)).to_be_visible()
    return lead.get_by_label("Link", exact=True).input_value()


def finish_joining(page):
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
