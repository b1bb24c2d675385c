import sys
from getpass import getpass


def ask_passphrase(prompt: str = "Passphrase: ") -> str:
    """From the terminal, or else the first line of standard input. An option would show in `ps`."""
    return getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
