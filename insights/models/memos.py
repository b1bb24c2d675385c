from django.db import models

from accounts.models import Member


class MemoEntry(models.Model):
    """A step of mining that need not be worked out again. Deleting it costs only time."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="memo_entries")
    name = models.CharField(max_length=20)  # of the work, and its version
    key = models.BinaryField(max_length=16)
    value = models.BinaryField()
