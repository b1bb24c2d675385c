from coaching.worries.models import UrgentHelp
from coaching.worries.words import DROWSY, worry_in

URGENT_HELP = (
    "In an emergency, or if you might harm yourself, call your local emergency number now "
    "(112 in the EU, 999 in the UK, 911 in the US and Canada). "
    "For a health worry that cannot wait, call your doctor or their out-of-hours line."
)
DO_NOT_DRIVE = "Do not drive while you are sleepy, and speak to a doctor."


def urgent_help() -> str:
    return UrgentHelp.objects.values_list("text", flat=True).first() or URGENT_HELP


def help_for(text: str) -> str:
    """What to tell a member who has written this, or nothing."""
    if not (worry := worry_in(text)):
        return ""
    return DO_NOT_DRIVE if worry == DROWSY else urgent_help()
