from django.urls import include, path

from coaching import feature_modules

urlpatterns = [path("", include(module)) for module in feature_modules("urls").values()]
