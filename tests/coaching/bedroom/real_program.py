"""Starts the real Home Assistant with its demo devices. It runs in that program's own environment.

Arguments: an empty folder, a port, and "metric" or "us_customary". It prints a token for a user who is not an
admin, and then runs until its input ends. Each line of input is an entity, a state and a unit to record.
"""

import asyncio
import socket
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap, runner

CONFIGURATION = """
homeassistant: {{unit_system: {units}, time_zone: Europe/Berlin}}
http: {{server_host: 127.0.0.1, server_port: {port}}}
api:
recorder: {{commit_interval: 0}}
history:
demo:
"""


async def main(folder, port, units):
    Path(folder, "configuration.yaml").write_text(CONFIGURATION.format(port=port, units=units))
    bootstrap.CRITICAL_INTEGRATIONS.clear()  # so that it starts without its web pages, a large download
    hass = await bootstrap.async_setup_hass(runner.RuntimeConfig(folder, skip_pip=True))
    await hass.async_start()
    await hass.auth.async_create_user("Owner")
    user = await hass.auth.async_create_user("Member", group_ids=["system-users"])
    grant = await hass.auth.async_create_refresh_token(
        user,
        client_name="Cairn",
        token_type="long_lived_access_token",
        access_token_expiration=timedelta(3650),
    )
    print(hass.auth.async_create_access_token(grant), flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        entity, state, unit = line.split()
        hass.states.async_set(entity, state, {"unit_of_measurement": unit, "device_class": "temperature"})
    await hass.async_stop()


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("It looks for the internet as it starts. Run it where there is only loopback.")
    asyncio.run(main(*sys.argv[1:]))
