from coaching.notices.purposes import PURPOSES, Purpose

PURPOSES["new_coach"] = Purpose(
    "A change of coach", "You have a new coach", "They see nothing until you agree to share with them."
)
