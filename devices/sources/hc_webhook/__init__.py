"""HC Webhook, an Android app that posts what Health Connect holds."""

from devices.reading.entries import is_json_with
from devices.reading.pushes import PhoneApp
from devices.reading.source import Source
from devices.sources import apple_health
from devices.sources.hc_webhook.lists import read

APP = PhoneApp(source="hc_webhook", phone="Android", read=read)
SOURCE = Source(
    name=APP.source,
    label="HC Webhook",
    how_to="This Android app sends your data by itself: see Live connections. "
    "A JSON file of what it sends can be uploaded too.",
    rank=46,  # it holds copies of vendors' data, which their own exports give more fully
    metrics=apple_health.SOURCE.metrics
    - {"floors", "caffeine_mg", "late_caffeine_mg", "alcohol_drinks", "hormonal_contraception", "eaten_kcal"},
    claims=lambda file: is_json_with(file, "timestamp", "app_version"),
    read=APP.read_files,
)
