"""Conditions that attribute a frame's uploads and draws to the scene's resources."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from refmodel.core.expectations import Condition, Mismatch
from refmodel.core.observations import DRAWS, UPLOADS, BufferUpload, Observation, TextureUpload

# Anything shorter could be a part of two buffers.
LEAST_IDENTIFIABLE_BYTES = 4
FLOAT_ONE = b"\0\0\x80\x3f"
# Anything shorter could be the same twice by chance.
LEAST_REPEATED_BYTES = 16

Upload = BufferUpload | TextureUpload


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
            is_part = len(data) >= LEAST_IDENTIFIABLE_BYTES and data in self.content and _is_telling(data)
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
        return (_bytes(upload) for upload in seen[UPLOADS] if upload.to != "uniform")


class BytesOfUniformCalls(Limited):
    def amounts(self, seen: Observation) -> Iterable[int]:
        return (_bytes(upload) for upload in seen[UPLOADS] if upload.to == "uniform")


@dataclass(frozen=True)
class InstancesInto(Limited):
    unit = "instances drawn into"
    size: tuple[int, int]

    def amounts(self, seen: Observation) -> Iterable[int]:
        return (draw.instances for draw in seen[DRAWS] if draw.size == self.size)


@dataclass(frozen=True)
class NothingRepeated(Condition):
    """It goes by each resource's identity, so it holds for any layout."""

    earlier: tuple[int, ...]
    """The steps in which the same backend drew."""
    anywhere: bool
    """Whether the same bytes may not go to two resources either."""

    def check(self, seen: Observation) -> Mismatch | None:
        now, places = _by_resource(seen), set()
        for upload in (upload for uploads in now.values() for upload in uploads if _is_comparable(upload)):
            content = upload.digest if isinstance(upload, TextureUpload) else (upload.offset, upload.data)
            if (place := (None if self.anywhere else upload.into, content)) in places:
                return Mismatch("each change sent once", f"the same {_bytes(upload)} bytes sent twice")
            places.add(place)
        for step in reversed(self.earlier):
            for resource, before in _by_resource(seen.at(step)).items():
                if now.pop(resource, None) == before and all(map(_is_comparable, before)):
                    sent = (
                        f"{sum(map(_bytes, before))} bytes that a {before[0].to} got in step {step + 1} too"
                    )
                    return Mismatch("no upload to what did not change", sent)
        return None


@dataclass(frozen=True)
class SomeOf(Condition):
    """That which a limit counts was seen at all."""

    limit: Limited

    def check(self, seen: Observation) -> Mismatch | None:
        if any(self.limit.amounts(seen)):
            return None
        return Mismatch(f"some {self.limit.unit} {self.limit.resource}", "none")


def _by_resource(seen: Observation) -> dict[int, list[Upload]]:
    uploads = defaultdict(list)
    for upload in seen[UPLOADS]:
        if upload.into is not None:
            uploads[upload.into].append(upload)
    return uploads


def _bytes(upload: Upload) -> int:
    return upload.bytes if isinstance(upload, TextureUpload) else len(upload.data)


def _is_comparable(upload: Upload) -> bool:
    if isinstance(upload, TextureUpload):
        return upload.digest is not None
    return len(upload.data) >= LEAST_REPEATED_BYTES and _is_telling(upload.data)


def _is_telling(data: bytes) -> bool:
    """Zeros and ones are in every matrix, and in any engine's own uniforms."""
    return len(data.replace(FLOAT_ONE, b"").strip(b"\0")) >= LEAST_IDENTIFIABLE_BYTES - 1
