"""WebGL's objects. Bindings are kept here, and reach GL only for the length of a call."""

from collections.abc import Callable
from ctypes import byref, c_uint
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from backends.gl.errors import INVALID_OPERATION, look_up, present, require


@dataclass(eq=False)
class WebGLBuffer:
    glo: int
    size: int = 0
    holds_indices: bool | None = None
    """Fixed by the first binding."""


@dataclass(frozen=True)
class Level:
    size: tuple[int, ...]
    internal_format: int


@dataclass(eq=False)
class WebGLTexture:
    glo: int
    target: int | None = None
    """Fixed by the first binding."""
    immutable: bool = False
    levels: dict[tuple[int, int], Level] = field(default_factory=dict)
    """By image target (a cube has six) and level."""


GLCall = Callable[..., None]
Object = TypeVar("Object", WebGLBuffer, WebGLTexture)


class Objects(Generic[Object]):
    """The live objects of one kind in one context, and their binding points."""

    def __init__(self, kind: type[Object], targets: list[int], generate: GLCall, delete: GLCall) -> None:
        self._kind: type[Object] = kind
        self._generate = generate
        self._delete = delete
        self._live: set[Object] = set()
        self.bindings: dict[int, Object | None] = dict.fromkeys(targets)

    def create(self) -> Object:
        name = c_uint()
        self._generate(1, byref(name))
        created = self._kind(name.value)
        self._live.add(created)
        return created

    def delete(self, item: Object | None) -> None:
        self._check_type(item)
        if item is not None and item in self._live:
            self._live.remove(item)
            self._delete(1, byref(c_uint(item.glo)))
            self.bindings = {
                target: None if bound is item else bound for target, bound in self.bindings.items()
            }

    def check_bindable(self, target: int, item: Object | None) -> None:
        self._check_type(item)
        look_up(self.bindings, target)
        require(item is None or item in self._live, INVALID_OPERATION)

    def bound(self, target: int) -> Object:
        return present(look_up(self.bindings, target))

    def _check_type(self, item: object) -> None:
        if item is not None and not isinstance(item, self._kind):
            raise TypeError(f"expected a {self._kind.__name__} or None, not {type(item).__name__}")
