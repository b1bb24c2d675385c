from importlib import import_module

from django.apps import AppConfig

from coaching import feature_modules

# What a feature notifies people of, what of it a change could end, and how it answers a lower app's signals.
REGISTERING = ("purposes", "ongoing", "receivers")


class CoachingConfig(AppConfig):
    name = "coaching"

    def ready(self) -> None:
        for name in REGISTERING:
            for module in feature_modules(name).values():
                import_module(module)
