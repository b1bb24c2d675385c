from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import log_access
from accounts.api.endpoint import Endpoint, Shape
from accounts.models import Member


class MemberSerializer(serializers.ModelSerializer[Member]):
    class Meta:
        model = Member
        fields = read_only_fields = ["id", "handle", "name", "timezone", "imperial", "twelve_hour"]


class MemberFilter(Shape):
    handle = serializers.CharField(required=False)


@extend_schema(tags=["members"])
class Members(Endpoint):
    @extend_schema(
        operation_id="list_members", parameters=[MemberFilter], responses=MemberSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """Oneself, and the members whom one coaches."""
        members = self.caller.members().filter(**self.query(MemberFilter))
        return self.page(members, self._show)

    def _show(self, page: Sequence[Member]) -> Any:
        if self.caller.coach:
            log_access(viewer=self.caller.coach, members=page, what="profile")
        return MemberSerializer(page, many=True).data
