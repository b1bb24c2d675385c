"""One command's life: send it, read it back, undo it in the morning, and read that back.

In the evening the next stage is stored before anything is sent, so a worker that takes over after a crash
reads the device back and never sends again. In the morning it is stored afterwards: a lost undoing leaves
the room cold, and one that did arrive shows on the device, so it is not sent again.
"""

import logging
import time
from datetime import timedelta

from django.utils import timezone

from accounts.leases import LeaseLost
from coaching.bedroom.models import Command, OptIn
from coaching.bedroom.selectors import is_held, targets_now
from devices.connections.home import client_for
from devices.connections.sync import sync_soon
from devices.models.home import Home
from devices.reading.entries import JsonObject
from devices.reading.vendors import Unauthorised, VendorError, reading_reply
from devices.sources.home_assistant.appliances import DRIVERS, LeftAlone, Setting, Wish
from devices.sources.home_assistant.client import CommandRejected

logger = logging.getLogger(__name__)
Stage, Outcome = Command.Stage, Command.Outcome

LATE, LATE_TO_UNDO = timedelta(minutes=15), timedelta(hours=12)
SETTLING = timedelta(minutes=10)  # a device behind its maker's cloud is slow to show a change
PAUSES = (0, 0.5, 1, 2)  # seconds, between two calls of one command
AGAIN, AGAIN_TO_UNDO = timedelta(seconds=25), timedelta(minutes=5)


def advance(command: Command) -> None:
    """The caller holds the lease."""
    home = Home.objects.select_related("connection").filter(pk=command.home_id or 0).first()
    if not home:
        _give_up(command, "Home Assistant was disconnected.")
        return
    try:
        with reading_reply():
            _STEPS[command.stage](_Turn(command, home))
    except LeftAlone as why:
        _end(command, Outcome.LEFT, str(why))
    except VendorError as error:
        if isinstance(error, Unauthorised):
            sync_soon(home.connection)  # which asks the member to connect again
        _wait_or_give_up(command, f"Home Assistant {error}")
    except LeaseLost:
        raise
    except Exception:
        logger.exception("Command %s failed.", command.pk)
        _wait_or_give_up(command, "Something went wrong in Cairn.")


class _Turn:
    def __init__(self, command: Command, home: Home) -> None:
        self.command, self.client, self.driver = command, client_for(home), DRIVERS[command.appliance]

    def send(self) -> None:
        command, driver = self.command, self.driver
        state = self._state()
        # These are asked last, so that a skip or a withdrawal counts up to the moment of sending.
        now = timezone.now()
        target = targets_now(command.member, now).get(command.appliance)
        opt_in = OptIn.objects.filter(home=command.home_id, entity=command.entity).first()
        if target is None or not opt_in:
            _end(command, Outcome.DROPPED, "The step was no longer in your plan, or you took the device out.")
        elif now > command.due_at + LATE:
            _end(command, Outcome.DROPPED, "Its time had passed by more than 15 minutes.")
        elif is_held(opt_in):
            raise LeftAlone("Cairn had already set it for tonight.")
        else:
            before = driver.setting(state)
            wanted = driver.wanted(state, Wish(target, opt_in.limit, opt_in.sound))
            if wanted == before:
                raise LeftAlone(f"At {driver.words(before)}, your plan and your limit ask for no less.")
            command.write(stage=Stage.CHECK, sent_at=now, before=before, after=wanted, evening="")
            try:
                self._call(before, wanted)
            except VendorError as error:  # it may still have been carried out, so only reading back decides
                command.write(evening=f"Home Assistant {error}")
            self.check()

    def check(self) -> None:
        command, driver = self.command, self.driver
        now = driver.setting(self._state())
        moved, whole = driver.moved(now, command.before, command.after), driver.shows(now, command.after)
        asked = f"Cairn asked for {driver.words(command.after)}, but it shows {driver.words(now)}."
        if not (moved and whole) and _is_settling(command):
            command.write(free_at=timezone.now() + AGAIN)
        elif moved:
            told = f"From {driver.words(command.before)} to {driver.words(now)}." if whole else asked
            _await_morning(command, Outcome.DONE if whole else Outcome.PARTLY, told, now)
        else:
            _end(command, Outcome.FAILED, f"{command.evening} {asked}".strip())

    def undo(self) -> None:
        command, driver = self.command, self.driver
        now = driver.setting(self._state())
        if now == command.before:
            command.write(stage=Stage.OVER, morning="It was already as before.")
        elif now.get("state") != command.before.get("state") or not driver.untouched(now, command.after):
            command.write(stage=Stage.OVER, morning="It had been changed since, so Cairn left it.")
        elif timezone.now() > command.undo_at + LATE_TO_UNDO:
            _give_up(command, "Cairn got to it more than 12 hours late.")
        else:
            command.write(morning="")  # raises if another worker has taken over
            try:
                self._call(now, command.before)
            except CommandRejected as error:
                command.write(morning=f"Home Assistant {error}")
            command.write(stage=Stage.CHECK_UNDO, sent_at=timezone.now())
            self.check_undo()

    def check_undo(self) -> None:
        command, driver = self.command, self.driver
        now = driver.setting(self._state())
        if driver.shows(now, command.before) and now != command.after:
            command.write(stage=Stage.OVER, morning=f"Put back to {driver.words(now)}.")
        elif _is_settling(command):
            command.write(free_at=timezone.now() + AGAIN)
        else:
            _give_up(command, f"{command.morning} It shows {driver.words(now)}.".strip())

    def _state(self) -> JsonObject:
        if state := self.driver.read(self.client, self.command.entity):
            return state
        raise VendorError("says that the device is offline, or no longer has it.")

    def _call(self, now: Setting, wanted: Setting) -> None:
        for done, (service, fields) in enumerate(self.driver.calls(now, wanted)):
            if done:
                self._wait_until_safe(wanted)
            self.client.command(service, self.command.entity, fields)

    def _wait_until_safe(self, wanted: Setting) -> None:
        for seconds in PAUSES:
            time.sleep(seconds)
            if self.driver.may_go_on(self.driver.setting(self._state()), wanted):
                self.command.write()  # raises if another worker has taken over meanwhile
                return
        raise VendorError("did not show the first change, so Cairn went no further.")


_STEPS = {"send": _Turn.send, "check": _Turn.check, "undo": _Turn.undo, "check_undo": _Turn.check_undo}


def _is_settling(command: Command) -> bool:
    return command.sent_at is not None and timezone.now() < command.sent_at + SETTLING


def _wait_or_give_up(command: Command, why: str) -> None:
    now = timezone.now()
    if command.stage == Stage.SEND and now < command.due_at + LATE:
        command.write(free_at=now + AGAIN, evening=why)
    elif command.stage == Stage.UNDO and now < command.undo_at + LATE_TO_UNDO:
        command.write(free_at=now + AGAIN_TO_UNDO, morning=f"Not put back yet. {why}")
    elif _is_settling(command):
        command.write(free_at=now + AGAIN)
    elif command.stage == Stage.CHECK:
        _await_morning(command, Outcome.UNSURE, f"Sent, but not read back. {why}", command.after)
    else:
        _give_up(command, why)


def _give_up(command: Command, why: str) -> None:
    if command.stage == Stage.SEND:
        _end(command, Outcome.FAILED, why)
        return
    earlier = DRIVERS[command.appliance].words(command.before)
    outcome = Outcome.UNSURE if command.stage == Stage.CHECK else command.outcome
    morning = f"{why} Please check it: before Cairn changed it, it was {earlier}."
    command.write(stage=Stage.OVER, outcome=outcome, morning=morning)


def _await_morning(command: Command, outcome: str, told: str, left: Setting) -> None:
    command.write(stage=Stage.UNDO, outcome=outcome, evening=told, after=left, free_at=command.undo_at)


def _end(command: Command, outcome: str, why: str) -> None:
    command.write(stage=Stage.OVER, outcome=outcome, evening=why)
