"""SPEC.md as code, in the standard library alone. The names here are public; the modules are not."""

from refmodel.arguments import MalformedCall
from refmodel.byte_rules import count_call
from refmodel.count import Count
from refmodel.region import InvalidRegion, Region
from refmodel.source import DimensionNotImplemented, InvalidSource, TextureSource
from refmodel.texture import Texture, World, live_texture_count, texture_memory_bytes

__all__ = [
    "Count",
    "DimensionNotImplemented",
    "InvalidRegion",
    "InvalidSource",
    "MalformedCall",
    "Region",
    "Texture",
    "TextureSource",
    "World",
    "count_call",
    "live_texture_count",
    "texture_memory_bytes",
]
