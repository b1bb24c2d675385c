"""What a formal request is owed beyond the download: every row about a member, less only secrets."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

import orjson
from django.apps import apps
from django.db.models import BinaryField, Field, Model

from accounts.models import Member, User
from cairn.privacy.contents import DownloadTable
from cairn.privacy.download import table_file
from coaching.routines.selectors.screening import approval, screen, steps_model
from devices.models import Event, Minutes
from devices.sources.cairn_download.lines import READABLE
from insights.models.memos import MemoEntry

FOLDER = f"{READABLE}whole_record/"
SECRETS = {"digest", "token_hash", "grant", "password", "endpoint", "p256dh", "auth"}
SECRETS |= {"authenticator.data", "emailconfirmation.key"}  # other tables have columns of these names
BULK = (Event, Minutes, MemoEntry)  # the measurements, which events.jsonl has, and caches made from them
README = """\
This folder has every row that Cairn holds about you, one file to a table, with the database's own names.
It includes findings that no coach has approved. They come from automatic analysis, may be wrong, and are not
advice. Screening is worked out when it is read, so screening.json is as of today, and is no diagnosis.
Only passwords and keys are left out. Your measurements are in events.jsonl.
"""


def record_files(member: Member) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield f"{FOLDER}README.txt", [README.encode()]
    for model in apps.get_models():
        if model in BULK or not (way := _way_to_member(model)):
            continue
        table = DownloadTable(model._meta.db_table, model, " ".join(_columns(model)), way)
        if table.of(member).exists():
            yield f"{FOLDER}{table.name}.csv", table_file(table, member)
    if approval() and (screener := steps_model()):
        screened = screen(member, screener)
        said = asdict(screened) | {"results": [result._asdict() for result in screened.results]}
        yield f"{FOLDER}screening.json", [orjson.dumps(said, option=orjson.OPT_INDENT_2)]


def _columns(model: type[Model]) -> Iterator[str]:
    for field in model._meta.concrete_fields:
        names = {field.name, f"{model._meta.model_name}.{field.name}"}
        if SECRETS.isdisjoint(names) and not isinstance(field, BinaryField):
            yield (
                f"{field.name}__name" if field.related_model is User and not field.primary_key else field.name
            )


def _way_to_member(model: type[Model]) -> str:
    """The shortest chain of foreign keys, through a login only where there is no other. Empty if none."""
    if model in (Member, User):
        return "pk" if model is Member else "member"
    ways: list[tuple[list[str], type[Model]]] = [([], model)]
    through_login = ""
    for way, reached in ways:
        links: list[Field[object, object]] = [
            each for each in reached._meta.concrete_fields if each.is_relation
        ]
        for link in links:
            if link.related_model is Member:
                return "__".join([*way, link.name])
            if link.related_model is User and link.name == "user":
                through_login = through_login or "__".join([*way, "user", "member"])
            elif link.related_model not in (User, *(seen for _, seen in ways)):
                ways.append(([*way, link.name], link.related_model))  # type: ignore[arg-type]
    return through_login
