"""Settings come from the environment, or from `settings.env` in the data folder. See docs/running.md."""

from pathlib import Path
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from cairn.api import settings as api_settings
from cairn.ops import datafolder, machines
from coaching import feature_modules
from devices.reading.scratch import keep_scratch_in

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = datafolder.prepare(Path(env.str("CAIRN_DATA_DIR", "~/.cairn")))
if (DATA_DIR / "settings.env").exists():
    env.read_env(DATA_DIR / "settings.env")

DEBUG = env.bool("CAIRN_DEBUG", False)
SECRET_KEY = env.str("CAIRN_SECRET_KEY", "") or datafolder.secret(DATA_DIR / "secret-key")
TIME_ZONE = env.str("CAIRN_TIMEZONE", "UTC")
LANGUAGE_CODE = "en-gb"
USE_I18N = False

# Links in emails are built from this, never from a request's Host header.
PUBLIC_URL = env.str("CAIRN_PUBLIC_URL", "").rstrip("/") or f"http://127.0.0.1:{env.int('CAIRN_PORT', 8000)}"
_public = urlsplit(PUBLIC_URL)
_LOOPBACK = ["127.0.0.1", "localhost"]
_HTTPS = _public.scheme == "https"
if _public.path or not _public.hostname or not (_HTTPS or _public.hostname in _LOOPBACK):
    raise ImproperlyConfigured(
        f"CAIRN_PUBLIC_URL must look like https://cairn.example.org, with no path, not {PUBLIC_URL!r}."
    )
ALLOWED_HOSTS = [_public.hostname, *_LOOPBACK]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _HTTPS
if _HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]  # a monitor on the same machine does not go through the proxy
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # Behind the proxy every visitor comes from loopback, and would share one rate limit.
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "worker-src": [SELF],
        "manifest-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

INSTALLED_APPS = [
    "cairn",
    "coaching",
    "insights",
    "devices",
    "accounts",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "drf_spectacular_sidecar",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "cairn.middleware.never_stored",
    "cairn.middleware.tokens_wait_while_held",
    "cairn.sent_forms.done_once",
    "cairn.privacy.races.SurviveErasures",
    "cairn.ops.faults.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "cairn.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "cairn.privacy.second_factor.RequireOfStaff",
    "cairn.middleware.local_time",
    "cairn.middleware.ShowRefusals",
    "cairn.sent_forms.NoteViewReached",
]
ROOT_URLCONF = "cairn.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["cairn.templatetags.help"],
            "libraries": feature_modules("templatetags"),
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "cairn.navigation.layout",
            ],
        },
    }
]
FORM_RENDERER = "cairn.forms.Renderer"
SESSION_ENGINE = "cairn.ops.full_disk"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so there is no build step

DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or "sqlite://")}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if not env.str("DATABASE_URL", ""):
    DATABASES["default"]["NAME"] = DATA_DIR / "cairn.sqlite3"
_SQLITE = "sqlite" in DATABASES["default"]["ENGINE"]
if _SQLITE:
    DATABASES["default"]["ENGINE"] = "cairn.ops.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "cached_statements": 400,  # the busy pages use more than the default 128 between them
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Rate limits live here, so every web process must see the same one.
_TABLE = {
    "BACKEND": "cairn.ops.caches.TableCache",
    "LOCATION": "cairn_cache",
    "OPTIONS": {"MAX_ENTRIES": 100_000},
}
_FILES = _TABLE | {
    "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
    "LOCATION": DATA_DIR / "api-rates",
}
# The API counts each request, and one that only reads should not queue for SQLite's one writer.
CACHES = {"default": _TABLE, "api_rates": _FILES if _SQLITE else _TABLE}
# Signs of life, for `/health/`. In SQLite they would be most of what an idle practice writes.
CACHES["signs"] = _FILES | {"LOCATION": DATA_DIR / "signs"} if _SQLITE else _TABLE
PULSE_DIR = DATA_DIR / "signs" if _SQLITE else None  # there a pulse only moves a file's time
PULSE_SECONDS = 20 if _SQLITE else 5
CELERY_APP = "cairn.celery.app"  # loaded on first use, so that commands start without it
REDIS_URL = env.str("REDIS_URL", "")

UPLOAD_DIR = DATA_DIR / "uploads"
UPLOAD_STORAGE = machines.upload_storage()
keep_scratch_in(DATA_DIR / "scratch")
BACKUP_STORAGE, BACKUP_KEY, BACKUP_DAYS = machines.backups()
# Only the upload page takes files, and it installs its own handler once it knows who is asking.
FILE_UPLOAD_HANDLERS: list[str] = []
DATA_UPLOAD_MAX_NUMBER_FILES = 50_000

EMAIL_IS_SENT = bool(env.str("EMAIL_URL", ""))
if EMAIL_IS_SENT:
    vars().update(env.email_url("EMAIL_URL"))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.str(
    "CAIRN_FROM_EMAIL", f"Cairn <cairn@{_public.hostname if _HTTPS else 'localhost'}>"
)

# The VAPID key is made from this.
PUSH_SECRET = env.str("CAIRN_PUSH_SECRET", "") or datafolder.secret(DATA_DIR / "push-key")
# A browser names the address that its notifications go to, so only the browser makers' own are accepted.
PUSH_SERVICES = env.list(
    "CAIRN_PUSH_SERVICES",
    default=[
        "https://fcm.googleapis.com",
        "https://jmt17.google.com",
        "https://updates.push.services.mozilla.com",
        "https://*.notify.windows.com",
        "https://*.push.apple.com",
    ],
)

ENCRYPTION_SECRET = env.str("CAIRN_ENCRYPTION_SECRET", "") or datafolder.secret(DATA_DIR / "encryption-key")
# None of these is contacted until the lead enters that vendor's keys.
VENDOR_ADDRESSES = {
    "oura_sign_in": "https://cloud.ouraring.com",
    "oura_api": "https://api.ouraring.com",
    "oura_tokens": "https://moi.ouraring.com",
    "google_sign_in": "https://accounts.google.com",
    "google_tokens": "https://oauth2.googleapis.com",
    "google_api": "https://health.googleapis.com",
    "withings_sign_in": "https://account.withings.com",
    "withings_api": "https://wbsapi.withings.net",
} | env.dict("CAIRN_VENDOR_ADDRESSES", default={})

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.adapter.Adapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
# The defaults allow five or ten emails a minute.
ACCOUNT_RATE_LIMITS = {"reset_password": "20/m/ip,5/h/key", "manage_email": "5/h/user"}
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
MFA_ADAPTER = "cairn.privacy.second_factor.SecondFactorAdapter"
MFA_FORMS = {"authenticate": "cairn.ops.full_disk.CodeForm"}
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "Cairn"
MFA_TOTP_TOLERANCE = 1  # a code still works for 30 seconds, for slow typing and a phone's clock
MFA_ALLOW_UNVERIFIED_EMAIL = True  # the invitation has proved the address

REST_FRAMEWORK, SPECTACULAR_SETTINGS = api_settings.REST_FRAMEWORK, api_settings.SPECTACULAR_SETTINGS

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "cairn.ops.logs.Discreet", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is logged with its path, which can hold an invitation's token.
    "loggers": {"django.request": {"level": "ERROR"}, "gunicorn.error": {"propagate": True}},
}
