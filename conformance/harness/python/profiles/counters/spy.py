"""Sits beneath the wrappers under test, and sees what they pass on (HOOK-2, HOOK-4, HOOK-6)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from operator import is_

from conformance.harness.python.values import OneShot
from conformance.observe.python.patches import Function, Patches

# Stands in for a result of None, so that a wrapper which drops the result is seen to.
TOKEN = object()


@dataclass(slots=True)
class Witness:
    """Of one call to a wrapper."""

    receiver: object
    name: str
    args: tuple[object, ...]
    kwargs: dict[str, object]
    arrivals: int = 0
    fault: str | None = None
    outcome: object = None
    effects: list[str] = field(default_factory=list)

    def arrive(self, receiver: object, args: tuple[object, ...], kwargs: dict[str, object]) -> None:
        self.arrivals += 1
        if receiver is not self.receiver:
            self.fault = "changed the receiver"
        elif len(args) != len(self.args) or kwargs.keys() != self.kwargs.keys():
            self.fault = (
                f"passed {len(args)} arguments and {[*kwargs]} for {len(self.args)} and {[*self.kwargs]}"
            )
        elif not all(map(is_, args, self.args)) or (
            kwargs and any(kwargs[key] is not self.kwargs[key] for key in kwargs)
        ):
            self.fault = "replaced an argument"
        for value in (*args[-1:], *kwargs.values()):
            if type(value) is OneShot and value.is_started:
                self.effects.append("used up an iterable")

    def forwarding(self, outcome: object) -> str:
        if self.arrivals != 1:
            thrown = f" and raised {outcome!r}" if isinstance(outcome, Exception) else ""
            return f"called the original {self.arrivals} times{thrown}"
        if self.fault or outcome is self.outcome:
            return self.fault or "exact"
        if isinstance(outcome, Exception):
            return f"raised {outcome!r}"
        return "swallowed the exception" if isinstance(self.outcome, Exception) else "returned something else"


class Spy:
    witness: Witness | None = None

    def __init__(self) -> None:
        self._patches = Patches()
        self._members: dict[type, dict[str, object]] = {}

    def patch(self, owner: type, uploads: Iterable[str], effects: Iterable[str] = ()) -> None:
        """`effects` are members that a wrapper has no business touching."""
        if owner in self._members:
            return
        for name in (*uploads, *effects):
            self._patches.wrap(owner, name, partial(self._spied, name))
        self._members[owner] = dict(vars(owner))

    def placement(self, wrapped: object, original_class: type, names: Iterable[str]) -> str:
        if type(wrapped) is not original_class:
            return "changed the object's class"
        for owner, members in self._members.items():
            if changed := [name for name, member in vars(owner).items() if members.get(name) is not member]:
                return f"changed {owner.__name__}.{changed[0]}"
        unwrapped = [name for name in names if name not in vars(wrapped)]
        return f"{unwrapped[0]} is no instance attribute" if unwrapped else "own"

    def _spied(self, name: str, original: Function) -> Function:
        def spied(receiver: object, /, *args: object, **kwargs: object) -> object:
            witness = self.witness
            if witness is None:
                return original(receiver, *args, **kwargs)
            if name != witness.name:
                witness.effects.append(f"used {name}")
                return original(receiver, *args, **kwargs)
            witness.arrive(receiver, args, kwargs)
            self.witness = None
            try:
                result = original(receiver, *args, **kwargs)
                witness.outcome = TOKEN if result is None else result
                return witness.outcome
            except Exception as error:
                witness.outcome = error
                raise
            finally:
                self.witness = witness

        return spied


SPY = Spy()
