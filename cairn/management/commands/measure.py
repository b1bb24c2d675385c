from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from accounts.commands import PracticeCommand
from accounts.kinds import Kind
from coaching.measures.services.definitions import define, redefine
from devices.models.measures import Measure
from devices.own_measures import OWN_PREFIX, OwnMeasure, own_name, why_closed
from insights.catalogue.own_measures import why_never_advice

KINDS = {str(kind.name).lower(): kind for kind in Kind}


class Command(PracticeCommand):
    help = "Define a measure of the practice's own, or change it. Files and the API call it own:NAME."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--role", choices=Measure.Role.values, required=True)
        parser.add_argument("--better", choices=("more", "less"), required=True)
        answer = parser.add_mutually_exclusive_group(required=True)
        answer.add_argument("--yes-no", action="store_true")
        answer.add_argument("--range", nargs=2, type=float, metavar=("LOW", "HIGH"))
        parser.add_argument("--label", metavar="TEXT", help="what people read; by default, from NAME")
        parser.add_argument("--unit", metavar="TEXT", help="without one, a range is a scale")
        parser.add_argument("--medicine", action="store_true", help="record it, and never advise on it")
        parser.add_argument(
            "--kind", type=str.lower, choices=KINDS, help="the consent that covers it; by default, habits"
        )

    @transaction.atomic
    def handle(self, *args: Any, **given: Any) -> None:
        name = own_name(given["name"])
        known = Measure.objects.filter(name=name).first()
        # An option that is left out changes nothing.
        was = known or Measure(label=name.removeprefix(OWN_PREFIX).replace("_", " ").capitalize())
        low, high = given["range"] or (0, 1)
        wanted = OwnMeasure(
            name=name,
            label=(given["label"] or was.label).strip(),
            is_outcome=given["role"] == Measure.Role.OUTCOME,
            better=1 if given["better"] == "more" else -1,
            yes_no=given["yes_no"],
            low=low,
            high=high,
            unit=(was.unit if given["unit"] is None and not given["yes_no"] else given["unit"] or "").strip(),
            kind=KINDS[given["kind"]] if given["kind"] else Kind(was.kind),
            medicine=given["medicine"],
        )
        own = (redefine if known else define)(by=None, wanted=wanted).definition
        self.stdout.write(f"{name} is defined, as “{own.label}”.")
        if own.retired:
            self.stdout.write(f"{why_closed(name)} A lead can bring it back under Measures.")
        elif not own.is_mined:
            self.stdout.write(f"It is recorded only. {why_never_advice(own)}")
