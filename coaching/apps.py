from importlib import import_module

from django.apps import AppConfig

from coaching import feature_modules


class CoachingConfig(AppConfig):
    name = "coaching"

    def ready(self) -> None:
        """A feature's `purposes` say what it notifies people of, and `ongoing` what a change could end."""
        for module in (*feature_modules("purposes").values(), *feature_modules("ongoing").values()):
            import_module(module)
