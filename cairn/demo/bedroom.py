from datetime import timedelta

from django.utils import timezone

from cairn.demo.people import People
from coaching.bedroom.models import Appliance, Command
from coaching.bedroom.selectors import night_ahead
from devices.connections.home import keep_home
from devices.models.connections import Connection
from devices.selectors import units_of
from devices.sources.home_assistant.addresses import parse

SENSORS = {"bedroom_temp_c": "sensor.bedroom_temperature", "bedroom_humidity_pct": "sensor.bedroom_humidity"}
ENTITIES = {
    "bedroom_temp_c": {SENSORS["bedroom_temp_c"]: "Bedroom temperature"},
    "bedroom_humidity_pct": {SENSORS["bedroom_humidity_pct"]: "Bedroom humidity"},
    "thermostat": {"climate.bedroom": "Bedroom thermostat"},
    "light": {"light.bedside": "Bedside lamp"},
    "speaker": {"media_player.bedroom": "Bedroom speaker"},
}


def add_bedroom(people: People) -> None:
    """A made-up home and log. Cairn never looks up a name under .invalid, so nothing is contacted."""
    member, now = people.members[0], timezone.now()
    home = keep_home(member=member, address=parse("demo-home.invalid"), token="made-up", entities=ENTITIES)
    home.sensors = SENSORS
    home.save()
    Connection.objects.filter(pk=home.connection_id).update(due_at=None, synced_at=now)
    device = {"appliance": Appliance.THERMOSTAT, "entity": "climate.bedroom", "name": "Bedroom thermostat"}
    home.opt_ins.create(**device, limit=17)
    warm, cool = (units_of(member).amount("bedroom_temp_c", degrees) for degrees in (20, 17.5))
    log = (
        (Command.Outcome.DONE, f"From {warm} to {cool}.", f"Put back to {warm}."),
        (Command.Outcome.DONE, f"From {warm} to {cool}.", "It had been changed since, so Cairn left it."),
        (Command.Outcome.FAILED, "Home Assistant says that the device is offline, or no longer has it.", ""),
    )
    for back, (outcome, evening, morning) in enumerate(log, 2):
        night = night_ahead(member, now - timedelta(back))
        member.commands.create(
            **device,
            date=night.date,
            due_at=night.due(Appliance.THERMOSTAT),
            undo_at=night.wake,
            stage=Command.Stage.OVER,
            outcome=outcome,
            evening=evening,
            morning=morning,
        )
