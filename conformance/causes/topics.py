"""What it means to a user that a field is wrong, with what matters most first."""

from enum import Enum

from conformance.judge.compare import NO_REPLY
from refmodel.core import observations as seen


class Topic(Enum):
    PICTURE = "the wrong data is drawn"
    FREED = "freed storage is drawn"
    LEAK = "what was given up is not freed"
    OBJECTS = "the API's objects pile up"
    HEAP = "the host's heap grows"
    CRASH = "the target crashes or hangs"
    ERROR = "an error is raised"
    SAMPLER = "the filter or wrap is wrong"
    WASTE = "more is uploaded or drawn than is needed"
    BYTES = "bytes are miscounted"
    MEMORY = "memory is misreported"
    OTHER = "a reported value is wrong"

    @property
    def rank(self) -> int:
        return list(Topic).index(self)


_FIELDS: dict[Topic, list[seen.AnyField]] = {
    Topic.PICTURE: [
        seen.TEXELS,
        seen.VALUES,
        seen.BUFFERS,
        seen.SIZES,
        seen.READ_BYTES,
        seen.SRGB,
        seen.PICTURES,
        seen.PIXELS,
    ],
    Topic.FREED: [seen.FREED, seen.SKIPPED],
    Topic.LEAK: [seen.LIVE_BYTES, seen.LIVE_OBJECTS, seen.LEFT_BYTES, seen.LEFT_OBJECTS, seen.RETAINED],
    Topic.OBJECTS: [seen.OTHER_OBJECTS],
    Topic.HEAP: [seen.HEAP_BYTES],
    Topic.ERROR: [seen.ERROR, seen.UNCAUGHT],
    Topic.SAMPLER: [seen.FILTER, seen.MIN_FILTER, seen.WRAP, seen.ANISOTROPY, seen.SAMPLES],
    Topic.WASTE: [seen.UPLOADED, seen.UPLOADS, seen.DRAWS],
    Topic.BYTES: [seen.BYTES, seen.BUFFER_BYTES, seen.TEXTURE_BYTES, seen.COUNTERS],
    Topic.MEMORY: [seen.BYTE_LENGTH, seen.MEMORY, seen.LIVE],
}
_TOPICS = {field.name: topic for topic, fields in _FIELDS.items() for field in fields} | {
    NO_REPLY: Topic.CRASH
}


def topic_of(field: str) -> Topic:
    return _TOPICS.get(field, Topic.OTHER)


def are_alike(field: str, other: str) -> bool:
    return field == other or topic_of(field) is topic_of(other) is not Topic.OTHER
