from django.db import models


class UrgentHelp(models.Model):
    """Where the practice sends someone who cannot wait. There is at most one row."""

    text = models.TextField(max_length=1000)
