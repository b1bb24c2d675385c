"""The ways out of Cairn. Each module has a `send` that returns once the other side has taken the notice."""


class NotSent(Exception):
    """It may work later. The message is for the lead, so it repeats nothing that the other side said."""


class Rejected(NotSent):
    """Trying again will not help."""
