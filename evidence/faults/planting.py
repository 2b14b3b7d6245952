"""Plants a Python variant: in the worker's own process, parts of backends/ give way to their replacements."""

import importlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

PYTHON_TARGETS = {
    # It has the texture profile alone, and so starts without a driver.
    "python": "backends.targets.common:CommonTarget",
    "moderngl": "backends.targets.moderngl:ModernglTarget",
    "wgpu": "backends.targets.wgpu:WgpuTarget",
    "sprites": "evidence.faults.sprites.engine:SpriteTarget",
}
# designs.py holds replacements, so like a variant's own module it keeps what they replace.
_HOSTS = re.compile(r"backends(\.|$)|evidence\.faults\.sprites\.(?!designs)")


@dataclass(frozen=True)
class Replacement:
    """`new` takes the place of `old` wherever backends/ refers to it. A variant's own module keeps `old`."""

    old: object
    new: object

    @classmethod
    def of_base(cls, subclass: type) -> "Replacement":
        [base] = subclass.__bases__
        # A method that its base no longer has would never be called.
        for name, member in vars(subclass).items():
            if (callable(member) or isinstance(member, property)) and not hasattr(base, name):
                raise TypeError(f"{subclass.__module__} overrides {base.__name__}.{name}, which is gone")
        return cls(base, subclass)

    @property
    def is_subclass(self) -> bool:
        return isinstance(self.old, type) and isinstance(self.new, type) and issubclass(self.new, self.old)

    def apply(self, holders: Iterable[object]) -> None:
        is_found = False
        for holder in holders:
            put = holder.__setitem__ if isinstance(holder, dict) else partial(setattr, holder)
            for name, value in list((holder if isinstance(holder, dict) else vars(holder)).items()):
                if (replaced := self._replaced(value)) is not value:
                    put(name, replaced)
                    is_found = True
        if not is_found:
            raise LookupError(f"nothing in backends/ refers to {self.old!r}")

    def _replaced(self, value: object) -> object:
        if isinstance(value, staticmethod) and value.__func__ is self.old and callable(self.new):
            return staticmethod(self.new)
        if isinstance(value, partial) and value.func is self.old and callable(self.new):
            return partial(self.new, *value.args, **value.keywords)
        return self.new if value is self.old else value


def instead_of(old: object) -> Callable[[object], Replacement]:
    """Decorates the function that replaces `old`."""
    return partial(Replacement, old)


def plant(parts: Iterable[tuple[str, str]], target: str) -> object:
    """Returns the target class, with the variants of these modules and names in it. There is no way back."""
    replacements: dict[int, Replacement] = {}
    for module, name in parts:
        for each in importlib.import_module(module).catalogue.variants[name].replacements:
            if (other := replacements.get(id(each.old))) and isinstance(other.new, type):
                each = Replacement(each.old, type("Both", (other.new, each.new), {}))
            replacements[id(each.old)] = each
    resolve_name(PYTHON_TARGETS[target])  # Loads every module that may hold a reference.
    holders = list(loaded_holders())  # Listed first, since a replaced class can no longer be found.
    for replacement in replacements.values():
        replacement.apply(holders)
    return resolve_name(PYTHON_TARGETS[target])


def loaded_holders() -> Iterator[object]:
    """The loaded modules of backends/ and of the sprite engine, with their classes and their tables."""
    for name, module in list(sys.modules.items()):
        if _HOSTS.match(name):
            yield module
            for key, value in vars(module).items():
                is_table = isinstance(value, dict) and not key.startswith("__")
                if is_table or (isinstance(value, type) and value.__module__ == name):
                    yield value
