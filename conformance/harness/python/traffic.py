"""What reaches a GPU library while the target works, seen by patching the library's classes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

Listener = Callable[..., None]


@dataclass
class Traffic:
    uploads: list[dict[str, Any]] = field(default_factory=list)
    draws: list[dict[str, Any]] = field(default_factory=list)
    has_allocated: bool = False
    sampled: list[Any] = field(default_factory=list)
    """The textures that the last draw could sample, each like the result of `use`."""

    def to_buffer(self, data: Any, destination: str = "buffer") -> None:
        self.uploads.append({"to": destination, "data": memoryview(data).hex()})

    def to_texture(self, size: Any, level: int, payload: int) -> None:
        if level == 0:
            self.uploads.append({"to": "texture", "size": list(size[:2]), "bytes": payload})

    def texture_bytes(self) -> int:
        return sum(upload.get("bytes", 0) for upload in self.uploads)


Accounts = Callable[[Any], Traffic]
"""From a call's first argument, which is its receiver if it has one."""

_recording: list[Accounts] = []


@contextmanager
def recording(into: Accounts) -> Iterator[None]:
    _recording[:] = [into]
    try:
        yield
    finally:
        _recording.clear()


def watch(owner: Any, *names: str) -> Callable[[Listener], Listener]:
    """The listener gets the traffic and the call's arguments, after the call has succeeded."""

    def install(listener: Listener) -> Listener:
        for name in names:
            setattr(owner, name, _watched(getattr(owner, name), listener))
        return listener

    return install


def _watched(original: Callable[..., Any], listener: Listener) -> Callable[..., Any]:
    @wraps(original, updated=())
    def watched(*args: Any, **kwargs: Any) -> Any:
        if not _recording:
            return original(*args, **kwargs)
        # One watched call may be built on another, and is still one upload.
        accounts = _recording.pop()
        try:
            result = original(*args, **kwargs)
            listener(accounts(args[0] if args else None), *args, **kwargs)
            return result
        finally:
            _recording.append(accounts)

    return watched
