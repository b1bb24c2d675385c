"""Django looks here for the app's models. Each feature defines its own."""

from importlib import import_module

from coaching import feature_modules

for module in feature_modules("models").values():
    import_module(module)
