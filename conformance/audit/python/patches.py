"""Wraps a library's methods so that the audit sees each call and the application sees no difference."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import wraps
from typing import Any

from conformance.audit.python.ledger import Ledger, Shape
from refmodel import Count

Observer = Callable[..., object]


class Patches(ExitStack):
    """Patches classes, not objects, so that what was made earlier is seen too. Closing it undoes them all."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self.ledger = ledger

    def replace(self, owner: Any, name: str, replacement: object) -> None:
        if name in vars(owner):
            self.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.callback(delattr, owner, name)
        setattr(owner, name, replacement)

    def after(self, owner: Any, name: str, observer: Observer) -> None:
        """`observer` gets the result of a call that returned, and then the call's own arguments."""
        member = getattr(owner, name)
        original = member.fset if isinstance(member, property) else member
        ledger = self.ledger

        @wraps(original)  # type: ignore[arg-type]
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            result = original(*args, **kwargs)  # type: ignore[misc]
            try:
                observer(result, *args, **kwargs)
            except Exception:
                ledger.forget_everything()
            return result

        self.replace(owner, name, member.setter(wrapper) if isinstance(member, property) else wrapper)

    def upload(self, owner: Any, name: str, count: Callable[..., Count], judge: Observer) -> None:
        """An entry point: counted whatever becomes of the call (CNT-2), and judged if it returned.

        `count` gets the call's arguments; `judge` gets its Shape and result before them.
        """
        original, ledger = getattr(owner, name), self.ledger
        api = "wgpu-py" if owner.__module__.startswith("wgpu") else "moderngl"

        @wraps(original)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            shape: Shape | None = None
            try:
                shape = ledger.count(count(*args, **kwargs))
            except Exception:
                ledger.activity["calls"] += 1
            ledger.apis.add(api)
            result = original(*args, **kwargs)
            try:
                judge(shape or [0, 0, 0], result, *args, **kwargs)
            except Exception:
                ledger.forget_everything()
            return result

        self.replace(owner, name, wrapper)


def frozen(value: Any) -> Any:
    """An argument as something that hashes by content; an object of wgpu-py's stands for itself."""
    if hasattr(value, "uid"):
        return value.uid
    if hasattr(value, "items"):
        return tuple((key, frozen(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    if isinstance(value, int | float):
        # As numbers, -1 and -2 have one hash.
        return repr(value)
    with suppress(TypeError):
        return bytes(memoryview(value))
    return value
