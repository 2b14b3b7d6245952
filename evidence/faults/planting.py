"""Plants a Python variant: in the worker's own process, parts of backends/ give way to their replacements."""

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

PYTHON_TARGETS = {
    # It has the texture profile alone, and so starts without a driver.
    "python": "backends.targets.common:CommonTarget",
    "moderngl": "backends.targets.moderngl:ModernglTarget",
    "wgpu": "backends.targets.wgpu:WgpuTarget",
}


@dataclass(frozen=True)
class Replacement:
    """`new` takes the place of `old` wherever backends/ refers to it. A variant's own module keeps `old`."""

    old: object
    new: object

    @classmethod
    def of_base(cls, subclass: type) -> "Replacement":
        [base] = subclass.__bases__
        if not any(callable(member) or isinstance(member, property) for member in vars(subclass).values()):
            raise TypeError(f"a subclass of {base.__name__} in {subclass.__module__} overrides nothing")
        # A method that its base no longer has would never be called.
        for name, member in vars(subclass).items():
            if (callable(member) or isinstance(member, property)) and not hasattr(base, name):
                raise TypeError(f"{subclass.__module__} overrides {base.__name__}.{name}, which is gone")
        return cls(base, subclass)

    def apply(self) -> None:
        modules = [module for name, module in sys.modules.items() if name.partition(".")[0] == "backends"]
        if not sum(self._replace_in(module) for module in modules):
            raise LookupError(f"nothing in backends/ refers to {self.old!r}")

    def _replace_in(self, holder: object) -> int:
        """Searches a module, its classes and its tables. Returns the number of references replaced."""
        is_table = isinstance(holder, dict)
        members = holder if isinstance(holder, dict) else vars(holder)
        put = holder.__setitem__ if isinstance(holder, dict) else partial(setattr, holder)
        count = 0
        for name, value in list(members.items()):
            if (replaced := self._replaced(value)) is not value:
                put(name, replaced)
                count += 1
            elif not is_table and not name.startswith("__") and _holds_references(value, holder):
                count += self._replace_in(value)
        return count

    def _replaced(self, value: object) -> object:
        if isinstance(value, staticmethod) and value.__func__ is self.old and callable(self.new):
            return staticmethod(self.new)
        if isinstance(value, partial) and value.func is self.old and callable(self.new):
            return partial(self.new, *value.args, **value.keywords)
        return self.new if value is self.old else value


def instead_of(old: object) -> Callable[[object], Replacement]:
    """Decorates the function that replaces `old`."""
    return partial(Replacement, old)


def plant(module: str, name: str, target: str) -> object:
    """Returns the target class, with the variant of that name in it. There is no way back."""
    variant = importlib.import_module(module).catalogue.variants[name]
    resolve_name(PYTHON_TARGETS[target])  # Loads every module that may hold a reference.
    for replacement in variant.replacements:
        replacement.apply()
    return resolve_name(PYTHON_TARGETS[target])


def _holds_references(value: object, holder: object) -> bool:
    is_own_class = isinstance(value, type) and value.__module__ == getattr(holder, "__name__", None)
    return is_own_class or isinstance(value, dict)
