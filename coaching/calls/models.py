from django.db import models

from accounts.models import Member, User


class Call(models.Model):
    """The next call between a member and their coach. It takes place elsewhere."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="+")
    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    at = models.DateTimeField()
    link = models.URLField(max_length=500, blank=True)
