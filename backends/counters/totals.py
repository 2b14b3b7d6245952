"""The process-wide counters, and the wrapper that moves them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

Measure = Callable[..., int]
"""Takes a call's own arguments and gives its counted bytes. If it raises, the call counts none."""

_MARK = "_gpuconform_counted"


@dataclass(slots=True)
class Totals:
    calls: int = 0
    bytes: int = 0


BUFFERS = Totals()
TEXTURES = Totals()


def read_counters() -> dict[str, int]:
    buffer_bytes, texture_bytes = BUFFERS.bytes, TEXTURES.bytes
    return {
        "gpu.uploadCalls": BUFFERS.calls + TEXTURES.calls,
        "gpu.uploadBytes": buffer_bytes + texture_bytes,
        "gpu.uploadBytes.buffer": buffer_bytes,
        "gpu.uploadBytes.texture": texture_bytes,
    }


def claim(owner: object) -> bool:
    """Marks `owner` as wrapped. False if it already was."""
    if _MARK in vars(owner):
        return False
    setattr(owner, _MARK, True)
    return True


def count_methods(owner: object, totals: Totals, measures: Mapping[str, Measure]) -> None:
    """Shadows each named method that `owner` has with a counting instance attribute."""
    for name, measure in measures.items():
        if hasattr(owner, name):
            setattr(owner, name, _counted(getattr(owner, name), totals, measure))


def _counted(original: Callable[..., object], totals: Totals, measure: Measure) -> Callable[..., object]:
    def counted(*args: object, **kwargs: object) -> object:
        totals.calls += 1
        try:
            # Unpacking an empty dictionary twice would be a good part of the wrapper's cost.
            size = measure(*args, **kwargs) if kwargs else measure(*args)
        except Exception:
            size = 0
        if size > 0:
            totals.bytes += size
        return original(*args, **kwargs) if kwargs else original(*args)

    return counted
