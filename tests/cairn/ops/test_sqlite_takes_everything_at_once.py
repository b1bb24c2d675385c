import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from tests.cairn.ops.people import floors, populate
from tests.real_parts import PATIENCE, eventually


@pytest.mark.usefixtures("migrated")
def test_uploads_reviews_and_a_backup_at_once_lose_nothing(installation):
    def query(statement):
        with closing(sqlite3.connect(installation.folder / "data" / "cairn.sqlite3", PATIENCE)) as database:
            return database.execute(statement).fetchall()

    people = populate(installation, 6)
    uploaders, advised = people[:3], people[3:]
    installation.serve()
    with ThreadPoolExecutor(16) as pool:
        work = [pool.submit(installation.run, "backup", "practice.zip")]
        work += [pool.submit(p.upload, floors(year, 2000)) for p in uploaders for year in (2000, 2010)]
        eventually(lambda: query("SELECT id FROM devices_import WHERE folder <> '' AND attempts > 0"))
        work += [pool.submit(person.be_advised, query) for person in advised * 2]
        for each in work:
            each.result()

    eventually(lambda: not query("SELECT id FROM devices_import WHERE state = 'reading'"))
    assert query("SELECT outcome FROM devices_import WHERE state <> 'done'") == []
    days = "SELECT member_id, count(*) FROM devices_day WHERE date < '2020-01-01' GROUP BY 1"
    assert dict(query(days)) == {person.pk: 4000 for person in uploaders}
    assert sorted(query("SELECT member_id FROM coaching_recommendation")) == sorted((p.pk,) for p in advised)
    eventually(lambda: not query("SELECT id FROM coaching_delivery WHERE state = 'waiting'"))
    mail = "".join(path.read_text() for path in (installation.folder / "data" / "mail").iterdir())
    assert mail.count("/me/recommendations/") == len(advised)
    eventually(lambda: httpx.get(f"{installation.address}/health/", trust_env=False).status_code == 200)
