"""The process-wide counters, and the wrapper that moves them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Measure = Callable[..., int]
"""Takes a call's own arguments and gives its counted bytes. If it raises, the call counts none."""

_MARK = "_gpuconform_counted"


@dataclass(slots=True)
class Tally:
    calls: int = 0
    bytes: int = 0


BUFFERS = Tally()
TEXTURES = Tally()


def read_counters() -> dict[str, int]:
    buffer_bytes, texture_bytes = BUFFERS.bytes, TEXTURES.bytes
    return {
        "gpu.uploadCalls": BUFFERS.calls + TEXTURES.calls,
        "gpu.uploadBytes": buffer_bytes + texture_bytes,
        "gpu.uploadBytes.buffer": buffer_bytes,
        "gpu.uploadBytes.texture": texture_bytes,
    }


def claim(owner: Any) -> bool:
    """Marks `owner` as wrapped. False if it already was."""
    if _MARK in vars(owner):
        return False
    setattr(owner, _MARK, True)
    return True


def count_methods(owner: Any, tally: Tally, measures: Mapping[str, Measure]) -> None:
    """Shadows each named method that `owner` has with a counting instance attribute."""
    for name, measure in measures.items():
        if hasattr(owner, name):
            setattr(owner, name, _counted(getattr(owner, name), tally, measure))


def _counted(original: Callable[..., Any], tally: Tally, measure: Measure) -> Callable[..., Any]:
    def counted(*args: Any, **kwargs: Any) -> Any:
        tally.calls += 1
        try:
            # Unpacking an empty dictionary twice would be a good part of the wrapper's cost.
            size = measure(*args, **kwargs) if kwargs else measure(*args)
        except Exception:
            size = 0
        if size > 0:
            tally.bytes += size
        return original(*args, **kwargs) if kwargs else original(*args)

    return counted
