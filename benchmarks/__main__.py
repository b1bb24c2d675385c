"""Run the named benchmarks, or all. Each is a module here whose `run()` yields Figures."""

import importlib
import os
import sys
from tempfile import TemporaryDirectory

import django

SPEED = (
    "start",
    "idle",
    "importers",
    "long_json",
    "tags",
    "mining",
    "upload",
    "exports",
    "downloads",
    "pages",
    "crowd",
    "scale",
)
NAMES = (
    "real_people",
    "weeks",
    *("imports", "rules", "insights", "cards", "bedtime", "plan", "attention", "experiments", "screening"),
    "measures",
    "cycle",
    *(f"speed.{part}" for part in SPEED),
)


def main(wanted: list[str]) -> int:
    missed = False
    for name in [name for word in wanted for name in _named(word)] or NAMES:
        print(f"== {name}", flush=True)
        for figure in importlib.import_module(f"benchmarks.{name}").run():
            print(figure, flush=True)
            missed |= not figure.met
    return int(missed)


def _named(word: str) -> list[str]:
    if not (names := [name for name in NAMES if word in (name, name.partition(".")[0])]):
        raise SystemExit(f"No benchmark is called {word}. Choose from: speed, {', '.join(NAMES)}.")
    return names


if __name__ == "__main__":
    # The simulator lives in the demo's package, which imports models. No real data folder is touched.
    with TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="cairn.settings", CAIRN_DATA_DIR=folder)
        django.setup()
        sys.exit(main(sys.argv[1:]))
