"""A trained screening model for one set of channels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from devices.daytable import Flags, Floats
from insights.methods.activity2vec import storage
from insights.methods.activity2vec.encoder import Encoder
from insights.methods.activity2vec.symbols import Segments
from insights.methods.screening.heads import Heads
from insights.methods.screening.likeness import Extent


@dataclass(frozen=True)
class Screener:
    encoder: Encoder
    extent: Extent
    heads: dict[str, Heads]  # by condition

    def chances(self, vectors: Floats, traits: Floats) -> dict[str, dict[str, Floats]]:
        """By condition, then by inputs."""
        return {condition: heads.chances(vectors, traits) for condition, heads in self.heads.items()}

    def strangers(self, vectors: Floats) -> Flags:
        """Those whose days are unlike any that it learnt from."""
        return self.extent.distances(vectors) > 1

    def pack(self) -> bytes:
        arrays = {
            "centre": self.extent.centre,
            "shape": self.extent.shape,
            "conditions": np.array(list(self.heads)),
            "traits": np.array([heads.usual for heads in self.heads.values()]),
            "heads": np.array([heads.weights for heads in self.heads.values()]),
        }
        return storage.pack(self.encoder, **arrays)

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> "Screener":
        encoder, arrays = storage.unpack(data)
        heads = map(Heads, arrays["traits"], arrays["heads"])
        return cls(
            encoder,
            Extent(arrays["centre"], arrays["shape"]),
            dict(zip(arrays["conditions"].tolist(), heads, strict=True)),
        )


def person_vectors(encoder: Encoder, people: Sequence[Segments]) -> Floats:
    """The mean of each person's segments, by how long the device was on in each."""
    return np.array([np.average(encoder.embed(person), 0, person.worn) for person in people], float)
