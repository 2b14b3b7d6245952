"""Asks the driver which objects exist, so that it does not matter who made or freed it.

GL cannot list its objects, but their names are small numbers, and it says whether one is in use.
"""

from collections.abc import Callable, Collection, Iterable
from ctypes import POINTER, c_bool, c_float, c_int, c_uint
from functools import partial
from math import prod
from typing import NamedTuple

from conformance.observe.python.gl import queries as gl_queries
from conformance.observe.python.gl.bindings import CUBE_MAP, FACES, TEXTURE_BINDINGS
from conformance.observe.python.gl.library import function
from conformance.observe.python.gl.queries import integer, level_parameter, level_sizes
from conformance.observe.python.gl.raw_calls import (
    BUFFER_SIZE,
    INTERNAL_FORMAT,
    RENDERBUFFER_BINDING,
    STORED_AS,
    UNLISTED_TEXEL,
)

Name = tuple[str, int]
"""As in `Resource.name`."""

COPY_READ_BUFFER, RENDERBUFFER, RENDERBUFFER_SIDES, MIN_LOD = 0x8F36, 0x8D41, (0x8D42, 0x8D43), 0x813A
# How far from the last names that were given out a count looks, and how far the count at a close does.
NEAR, FAR = 16, 1024
MARK = -12345.0

_get_error = function("glGetError", result=c_uint)
_bind_buffer, _bind_texture, _bind_renderbuffer = (
    function(f"glBind{noun}", c_int, c_int) for noun in ("Buffer", "Texture", "Renderbuffer")
)
_generate_samplers = function("glGenSamplers", c_int, POINTER(c_uint))
_is_sampler = function("glIsSampler", c_int, result=c_bool)
_set_sampler_float = function("glSamplerParameterf", c_int, c_int, c_float)


class _Calls(NamedTuple):
    generate: Callable[..., None]
    delete: Callable[..., None]
    exists: Callable[[int], bool]

    def next_name(self) -> int:
        self.generate(1, name := c_uint())
        self.delete(1, name)
        return name.value


def _calls_for(singular: str, plural: str) -> _Calls:
    return _Calls(
        function(f"glGen{plural}", c_int, POINTER(c_uint)),
        function(f"glDelete{plural}", c_int, POINTER(c_uint)),
        function(f"glIs{singular}", c_int, result=c_bool),
    )


_CALLS = {
    kind: _calls_for(kind.title(), f"{kind.title()}s") for kind in ("buffer", "texture", "renderbuffer")
}
_OTHER_CALLS = {
    "framebuffer": _calls_for("Framebuffer", "Framebuffers"),
    "vertex array": _calls_for("VertexArray", "VertexArrays"),
    "sampler": _calls_for("Sampler", "Samplers"),
    "query": _calls_for("Query", "Queries"),
}
_create_program, _delete_program = (
    function("glCreateProgram", result=c_uint),
    function("glDeleteProgram", c_int),
)
# They share their names.
_COMPILED = {kind: function(f"glIs{kind.title()}", c_int, result=c_bool) for kind in ("program", "shader")}


def other_objects() -> dict[str, int]:
    """How many of each type that is no storage the current context has."""
    _delete_program(next_compiled := _create_program())
    searches = {kind: (calls.exists, calls.next_name()) for kind, calls in _OTHER_CALLS.items()}
    searches |= {kind: (exists, next_compiled) for kind, exists in _COMPILED.items()}
    return {kind: sum(map(exists, range(1, end + FAR))) for kind, (exists, end) in searches.items()}


class Census:
    """Of the current context, which must have no error pending. Until `start_over`, all in it counts."""

    def __init__(self) -> None:
        _generate_samplers(1, marker := c_uint())
        self._marker = marker.value
        _set_sampler_float(self._marker, MIN_LOD, MARK)
        self._names = [_Names(kind) for kind in _CALLS]

    @property
    def is_current(self) -> bool:
        """A context that compiled code destroys ends unheard, and the next one may get its handle."""
        return _is_sampler(self._marker) and gl_queries.sampler_float(self._marker, MIN_LOD) == MARK

    def start_over(self) -> None:
        for names in self._names:
            names.start_over()

    def storage(self, but: Collection[Name], *, is_thorough: bool) -> dict[Name, int]:
        """The bytes of each object that has any, and is not one of those named."""
        found = [name for names in self._names for name in names.in_use(but, FAR if is_thorough else NEAR)]
        return {name: size for name in found if (size := _MEASURES[name[0]](name[1]))}


class _Names:
    """A driver either counts up for ever, or gives out the lowest name that is free."""

    def __init__(self, kind: str) -> None:
        self._kind, self._calls = kind, _CALLS[kind]
        self._are_reused = self._calls.next_name() == self._calls.next_name()
        self._first = self._searched = 1
        self._older: set[int] = set()
        self._found: set[int] = set()

    def start_over(self) -> None:
        self._first = self._searched = self._calls.next_name()
        self._found = set()
        if self._are_reused:
            self._older = set(filter(self._calls.exists, self._candidates(FAR, self._older)))

    def in_use(self, but: Collection[Name], reach: int) -> list[Name]:
        known = {number for kind, number in but if kind == self._kind}
        self._older = set(filter(self._calls.exists, self._older))
        candidates = {*self._found, *self._candidates(reach, known | self._found | self._older)}
        self._found = set(filter(self._calls.exists, candidates - known - self._older))
        return [(self._kind, number) for number in sorted(self._found)]

    def _candidates(self, reach: int, known: Iterable[int]) -> range:
        start, self._searched = self._searched, self._calls.next_name()
        if self._are_reused:
            return range(1, max([self._searched, *known]) + reach)
        # A name is no object until it is first bound, which may be a little later.
        return range(self._first if reach == FAR else max(start - reach, self._first), self._searched)


def _while_bound(bind: Callable[[int], None], binding: int, name: int, ask: Callable[[], int]) -> int | None:
    """None if it cannot be bound there."""
    before = integer(binding)
    bind(name)
    answer = None if _get_error() else ask()
    bind(before)
    _get_error()
    return answer


def _buffer_bytes(name: int) -> int | None:
    ask = partial(gl_queries.buffer_parameter, COPY_READ_BUFFER, BUFFER_SIZE)
    return _while_bound(partial(_bind_buffer, COPY_READ_BUFFER), COPY_READ_BUFFER, name, ask)


def _renderbuffer_bytes(name: int) -> int | None:
    def ask() -> int:
        sides = (gl_queries.renderbuffer_parameter(RENDERBUFFER, side) for side in RENDERBUFFER_SIDES)
        return prod(sides) * UNLISTED_TEXEL.size

    return _while_bound(partial(_bind_renderbuffer, RENDERBUFFER), RENDERBUFFER_BINDING, name, ask)


def _texture_bytes(name: int) -> int | None:
    """A texture binds only to the target that it was made for."""
    for target, binding in TEXTURE_BINDINGS.items():
        if target not in FACES:
            size = _while_bound(partial(_bind_texture, target), binding, name, partial(_bound_bytes, target))
            if size is not None:
                return size
    return None


def _bound_bytes(target: int) -> int:
    size = 0
    for image in FACES if target == CUBE_MAP else [target]:
        block = STORED_AS.get(level_parameter(image, 0, INTERNAL_FORMAT), UNLISTED_TEXEL)
        size += sum(block.bytes_of(*level) for level in level_sizes(image, 3))
    return size


_MEASURES = {"buffer": _buffer_bytes, "texture": _texture_bytes, "renderbuffer": _renderbuffer_bytes}
