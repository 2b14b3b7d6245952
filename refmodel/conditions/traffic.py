"""Conditions that attribute a frame's uploads and draws to the scene's resources."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from refmodel.expectations import Condition, Mismatch
from refmodel.observations import DRAWS, UPLOADS, BufferUpload, Observation, TextureUpload

# Anything shorter could be a part of two buffers.
LEAST_IDENTIFIABLE_BYTES = 4
FLOAT_ONE = b"\0\0\x80\x3f"


@dataclass(frozen=True)
class Limited(Condition):
    unit: ClassVar[str] = "bytes of"
    resource: str
    at_most: int

    def check(self, seen: Observation) -> Mismatch | None:
        amounts = [amount for amount in self.amounts(seen) if amount]
        if sum(amounts) <= self.at_most:
            return None
        calls = f"{len(amounts)} call{'s' * (len(amounts) > 1)}"
        return Mismatch(f"at most {self.at_most} {self.unit} {self.resource}", f"{sum(amounts)} in {calls}")

    def amounts(self, seen: Observation) -> Iterable[int]:
        raise NotImplementedError


@dataclass(frozen=True)
class BytesOfBuffer(Limited):
    content: bytes

    def amounts(self, seen: Observation) -> Iterable[int]:
        for data in (upload.data for upload in seen[UPLOADS] if isinstance(upload, BufferUpload)):
            # Zeros and ones are in every matrix, and in any engine's own uniforms.
            is_telling = len(data.replace(FLOAT_ONE, b"").strip(b"\0")) >= LEAST_IDENTIFIABLE_BYTES - 1
            is_part = len(data) >= LEAST_IDENTIFIABLE_BYTES and is_telling and data in self.content
            yield len(data) if is_part else len(self.content) * data.count(self.content)


@dataclass(frozen=True)
class BytesOfUniform(Limited):
    content: bytes

    def amounts(self, seen: Observation) -> Iterable[int]:
        uploads = (upload for upload in seen[UPLOADS] if isinstance(upload, BufferUpload))
        return (len(self.content) * upload.data.count(self.content) for upload in uploads)


@dataclass(frozen=True)
class BytesOfTexture(Limited):
    size: tuple[int, int]

    def amounts(self, seen: Observation) -> Iterable[int]:
        uploads = (upload for upload in seen[UPLOADS] if isinstance(upload, TextureUpload))
        return (upload.bytes for upload in uploads if upload.size == self.size)


class BytesOfAll(Limited):
    def amounts(self, seen: Observation) -> Iterable[int]:
        uploads = (upload for upload in seen[UPLOADS] if upload.to != "uniform")
        return (upload.bytes if isinstance(upload, TextureUpload) else len(upload.data) for upload in uploads)


@dataclass(frozen=True)
class InstancesInto(Limited):
    unit = "instances drawn into"
    size: tuple[int, int]

    def amounts(self, seen: Observation) -> Iterable[int]:
        return (draw.instances for draw in seen[DRAWS] if draw.size == self.size)
