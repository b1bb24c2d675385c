from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """A form that has arrived, and its answer. Only the same form, sent again, can find or read it."""

    digest = models.CharField(max_length=64, primary_key=True)  # of the page, the address and every field
    slot = models.CharField(max_length=64, db_index=True)  # of the page and the address alone
    at = models.DateTimeField(default=timezone.now)
    answer = models.BinaryField(null=True)  # null while it is worked on, and empty once it is forgotten
