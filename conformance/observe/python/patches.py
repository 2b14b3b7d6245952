"""The one way in which a library's members are replaced."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

Function = Callable[..., Any]


class Patches(ExitStack):
    """Patches classes, not objects, so that what was made earlier is seen too. Closing it undoes them all."""

    def wrap(self, owner: object, name: str, make_wrapper: Callable[[Function], Function]) -> None:
        """Of a property it wraps the setter, or the getter if there is none."""
        member = getattr(owner, name)
        original: Any = (member.fset or member.fget) if isinstance(member, property) else member
        wrapper: Any = wraps(original, updated=())(make_wrapper(original))
        if isinstance(member, property):
            wrapper = member.setter(wrapper) if member.fset else member.getter(wrapper)
        if name in vars(owner):
            self.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.callback(delattr, owner, name)
        setattr(owner, name, wrapper)
