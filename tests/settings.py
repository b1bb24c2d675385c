"""The real settings, away from any real practice. CAIRN_TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in ("REDIS_URL", "EMAIL_URL", "CAIRN_PUBLIC_URL", "CAIRN_PORT", "CAIRN_TIMEZONE", "CAIRN_DEBUG"):
    os.environ.pop(name, None)
for name in ("CAIRN_UPLOAD_STORAGE", "CAIRN_BACKUP_STORAGE"):
    os.environ.pop(name, None)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the tests' thread
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["DATABASE_URL"] = os.environ.get("CAIRN_TEST_DATABASE_URL", "")
os.environ["CAIRN_DATA_DIR"] = tempfile.mkdtemp(prefix="cairn-tests-")
atexit.register(shutil.rmtree, os.environ["CAIRN_DATA_DIR"], ignore_errors=True)

from cairn.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow on purpose
CACHES.update(api_rates=CACHES["default"], signs=CACHES["default"])  # noqa: F405  (a table is rolled back)
PULSE_DIR = None
WHITENOISE_AUTOREFRESH = True  # or each test client would index the static files anew
VENDOR_ADDRESSES = dict.fromkeys(VENDOR_ADDRESSES, "")  # noqa: F405  (no test can reach a vendor)
if not os.environ["DATABASE_URL"]:
    # A file, as in a real practice: in memory, all threads would share one connection and never race.
    _sqlite = DATABASES["default"]  # noqa: F405
    _sqlite["TEST"] = {"NAME": str(_sqlite["NAME"].with_name("test.sqlite3"))}
    _sqlite["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405  (a live server's threads would keep theirs open)
