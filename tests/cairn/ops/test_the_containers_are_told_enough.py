"""What can be known of the Dockerfile and compose.yaml without running them."""

import re
import tomllib

import yaml

from cairn.celery import app
from tests.real_parts import ROOT

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


def test_every_queue_has_a_worker_and_there_is_one_beat():
    commands = [str(service.get("command")) for service in SERVICES.values()]
    assert set(re.findall(r"--queues=(\w+)", " ".join(commands))) == set(app.amqp.queues)
    assert sum(command.endswith(" beat") for command in commands) == 1


def test_cairn_starts_with_the_containers_environment_and_passes_the_deployment_checks(installation):
    # What has a default takes it, and what is required gets a long value.
    given = {
        name: re.sub(r"\$\{\w+:-(.*?)\}", r"\1", value)
        for name, value in SERVICES["web"]["environment"].items()
    }
    installation.env |= {name: re.sub(r"\$\{.*?\}", "abcdefghij" * 6, value) for name, value in given.items()}
    installation.env |= {
        "CAIRN_PUBLIC_URL": "https://cairn.example.org",
        "CAIRN_TIMEZONE": "UTC",
        "EMAIL_URL": "smtp+tls://smtp.invalid",
    }
    assert "no issues" in installation.run("check", "--deploy").stdout


def test_the_image_is_given_what_the_package_needs_and_nothing_else():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    let_in = {rule[1:] for rule in rules if rule.startswith("!")}
    assert "*" in rules and let_in == {
        *wheel["only-include"],
        "pyproject.toml",
        "README.md",
        "requirements.txt",
        "requirements.lock",
    }
