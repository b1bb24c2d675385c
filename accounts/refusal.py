class Refused(Exception):
    """A service declined to act. The message is for the person who asked."""


class Erased(Refused):
    """The member was erased while this was under way."""
