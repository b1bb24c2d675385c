from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in

from accounts.storage_faults import skipped_if_full


class CairnConfig(AppConfig):
    name = "cairn"

    def ready(self) -> None:
        from django.contrib.auth.models import update_last_login

        from cairn.privacy import revoking

        revoking.watch()
        # Under the name of Django's own receiver, which comes later and so is left out.
        note_sign_in = skipped_if_full("the time of a sign-in")(update_last_login)
        user_logged_in.connect(note_sign_in, weak=False, dispatch_uid="update_last_login")
