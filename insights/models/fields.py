import json
from typing import Any

import orjson
from django.db import models


class OpaqueJSONField(models.JSONField):
    """JSON that no query looks into, kept as text: long lists of numbers are slow to turn into jsonb."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> Any:
        text = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
        # orjson writes NaN as null, and one in a summary would stop the whole practice's prior. This raises.
        return json.dumps(value, allow_nan=False, separators=(",", ":")) if "null" in text else text

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return value and orjson.loads(value)
