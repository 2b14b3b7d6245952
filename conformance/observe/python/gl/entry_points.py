"""Hears calls of GL's C functions, whichever ctypes binding makes them: PyOpenGL, pyglet, vispy or none.

A ctypes function is a cell that holds an address. This puts the address of a callback in the cell, and the
callback calls the real function and then the decoder. Compiled code such as moderngl's has no such cells.
"""

import ctypes
import gc
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_void_p
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from conformance.observe.python.gl.library import ADDRESS_GETTERS
from conformance.observe.python.patches import Function
from conformance.observe.python.watcher import Watcher

C_TYPES: dict[str, Any] = {
    "i": c_int,
    "p": ctypes.c_ssize_t,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "": None,
}
ANY_INTEGERS = "p" * 16 + ":p"
"""Passes on the arguments of any function that has no floats, since a callee ignores those that it lacks."""
C_FUNCTION: Any = ctypes.CFUNCTYPE(None).__base__
VENDOR_SUFFIX = re.compile("(ARB|EXT|OES)$")
PYOPENGL_LOADER = "OpenGL.platform.ctypesloader"

_CALLBACKS: list[object] = []
"""Never freed, because a binding may have copied an address. They only forward once their watcher closes."""


class EntryPoints:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._callback_makers: dict[str, Callable[[str, int], Any]] = dict.fromkeys(
            ADDRESS_GETTERS, self._address_getter
        )
        self._decoders: defaultdict[str, list[Function]] = defaultdict(list)
        self._detours: dict[tuple[str, int], int] = {}
        # An engine may look a function up at every call, and keeping them all would look like its leak.
        self._diverted = WeakValueDictionary[int, Any]()
        self._is_open, self._knows_pyopengl = True, False

    def after(self, names: str, signature: str, decode: Function) -> None:
        """`decode` gets the result and the arguments, as numbers.

        `signature` has i for an int or enum, p for a pointer or size, f and d for floats, and a colon before
        any result. A function may have several decoders, and keeps the first signature.
        """
        parameters, _, result = signature.partition(":")
        prototype = ctypes.CFUNCTYPE(C_TYPES[result], *[C_TYPES[each] for each in parameters])

        def make_callback(decoders: list[Function], gl_name: str, address: int) -> object:
            real = prototype(address)

            def observed(*arguments: int) -> object:
                # A trace of the target's calls finds the name in this frame.
                result = real(*arguments)
                for each in decoders if self._is_open else ():
                    self._watcher.decode_in_callback(gl_name, each, result, *arguments)
                return result

            return prototype(observed)

        for name in names.split():
            self._callback_makers.setdefault(name, partial(make_callback, self._decoders[name]))
            self._decoders[name].append(decode)

    def install(self) -> None:
        """Diverts the functions that were looked up already, and all that will be."""
        self._watcher.callback(self._undivert)
        self._watcher.callback(setattr, self, "_is_open", False)
        for each in gc.get_objects():
            if issubclass(type(each), C_FUNCTION):
                self._divert(each, getattr(each, "__name__", ""))
        self._watcher.wrap(ctypes.CDLL, "__getitem__", self._diverting)
        self._watcher.after(ctypes.CDLL, "__init__", self._follow_pyopengl)
        self._follow_pyopengl()

    def bypassed_in(self, load: Function) -> Function:
        """What `load` looks up is the driver's own, for a library that is watched by its methods."""

        def bypassing(*args: object, **kwargs: object) -> object:
            was_open, self._is_open = self._is_open, False
            try:
                return load(*args, **kwargs)
            finally:
                self._is_open = was_open

        return bypassing

    def _follow_pyopengl(self, *_: object, **__: object) -> None:
        """It has a look-up of its own. To import it would settle its platform, so this waits for it."""
        if not self._knows_pyopengl and hasattr(sys.modules.get(PYOPENGL_LOADER), "buildFunction"):
            self._knows_pyopengl = True
            self._watcher.wrap(sys.modules[PYOPENGL_LOADER], "buildFunction", self._diverting)

    def _diverting(self, look_up: Function) -> Function:
        return lambda owner, name, *rest: self._divert(look_up(owner, name, *rest), name)

    def _divert(self, function: Any, name: object) -> Any:
        cell = c_void_p.from_buffer(function)
        if cell.value and self._is_open and (detour := self._detour(str(name), cell.value)) != cell.value:
            self._diverted[id(function)] = function
            cell.value = detour
        return function

    def _undivert(self) -> None:
        addresses = {detour: address for (_, address), detour in self._detours.items()}
        for function in list(self._diverted.values()):
            cell = c_void_p.from_buffer(function)
            cell.value = addresses.get(cell.value or 0, cell.value)

    def _detour(self, name: str, address: int) -> int:
        makers = self._callback_makers
        if not (make_callback := makers.get(name) or makers.get(VENDOR_SUFFIX.sub("", name))):
            return address
        if (name, address) not in self._detours:
            _CALLBACKS.append(callback := make_callback(name, address))
            self._detours[name, address] = ctypes.cast(callback, c_void_p).value or 0
        return self._detours[name, address]

    def _address_getter(self, _: str, address: int) -> Any:
        prototype = ctypes.CFUNCTYPE(c_void_p, c_char_p)
        real = prototype(address)

        def address_of(name: bytes) -> int | None:
            found: int | None = real(name)
            return self._detour(name.decode(), found) if found and self._is_open else found

        return prototype(address_of)
