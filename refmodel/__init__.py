"""SPEC.md as code, in the standard library alone. The names here are public; the modules are not."""

from refmodel.calls.byte_rules import count_call
from refmodel.calls.count import Count
from refmodel.core.arguments import MalformedCall
from refmodel.core.region import InvalidRegion, Region
from refmodel.textures.source import DimensionNotImplemented, InvalidSource, TextureSource
from refmodel.textures.texture import Texture, World, live_texture_count, texture_memory_bytes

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
