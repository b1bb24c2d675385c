from celery.signals import task_prerun
from django.apps import AppConfig
from django.core.signals import request_started

from devices.own_measures import forget_measures, read_from


class DevicesConfig(AppConfig):
    name = "devices"

    def ready(self) -> None:
        from devices.models.measures import stored_measures

        read_from(stored_measures)
        request_started.connect(forget_measures)
        task_prerun.connect(forget_measures)
