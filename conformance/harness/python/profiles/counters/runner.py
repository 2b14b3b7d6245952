"""Runs a program of the counters profile."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from conformance.harness.python.profiles.counters.spy import SPY, Witness
from conformance.harness.python.profiles.requests import CountersStep
from conformance.harness.python.steps import Observation, difference, perform_all
from conformance.harness.python.traffic import WATCHER

COUNTERS = ("gpu.uploadCalls", "gpu.uploadBytes", "gpu.uploadBytes.buffer", "gpu.uploadBytes.texture")
ADDED = ("calls", "bytes", "buffer", "texture")


class Invocation(NamedTuple):
    receiver: Any
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def invocation(receiver: Any, name: str, arguments: dict[str, Any], keywords: int) -> Invocation:
    """Passes the last `keywords` arguments by name."""
    items = list(arguments.items())
    split = max(len(items) - keywords, 0)
    return Invocation(receiver, name, tuple(value for _, value in items[:split]), dict(items[split:]))


class Surface(Protocol):
    """One context or queue, with the destinations that calls write into."""

    wrapped: Any
    entry_points: tuple[str, ...]

    def activate(self) -> None: ...
    def install(self) -> None: ...
    def prepare(self, step: CountersStep) -> Invocation: ...
    def prepare_other(self, what: str) -> Callable[[], object]: ...
    def lose(self) -> None: ...
    def close(self) -> None: ...


class CountersRunner:
    def __init__(
        self, open_surface: Callable[[], Surface], read_counters: Callable[[], Mapping[str, Any]]
    ) -> None:
        self._open_surface, self._read_counters = open_surface, read_counters
        self._surfaces: dict[str, Surface] = {}

    def run(self, steps: list[CountersStep]) -> list[Observation]:
        # Contexts are slow to make, so those that were only uploaded to serve the next program too.
        is_eventful = any(step.get("op") in ("install", "lose") for step in steps)
        kept = self._surfaces
        if is_eventful:
            self._surfaces = {}
        # Hostile arguments are for the wrappers under test, and nothing else may touch them.
        with WATCHER.paused():
            observations = perform_all(steps, self._perform)
        if is_eventful:
            for surface in self._surfaces.values():
                surface.close()
            self._surfaces = kept
        return observations

    def _surface(self, name: str) -> Surface:
        surface = self._surfaces.get(name)
        if surface is None:
            surface = self._surfaces[name] = self._open_surface()
            if name == "first":
                surface.install()
        surface.activate()
        return surface

    def _perform(self, step: CountersStep, seen: Observation) -> None:
        surface = self._surface(step.get("on", "first"))
        if "call" in step:
            prepared = surface.prepare(step)
            before = self._counters()
            _invoke(prepared, seen)
        else:
            other = surface.prepare_other(step["what"]) if step["op"] == "other" else surface.lose
            before = self._counters()
            if step["op"] == "install":
                _install(surface, seen)
            else:
                other()
        after = seen["counters"] = self._counters()
        for name, now, then in zip(ADDED, after, before, strict=True):
            seen[name] = now - then if type(now) is type(then) is int else difference(now, then)

    def _counters(self) -> list[Any]:
        return list(map(self._read_counters().get, COUNTERS))


def _install(surface: Surface, seen: Observation) -> None:
    original_class = type(surface.wrapped)
    witness = SPY.witness = Witness(None, "", (), {})
    try:
        surface.install()
    finally:
        SPY.witness = None
    seen["wrappers"] = SPY.placement(surface.wrapped, original_class, surface.entry_points)
    seen["effects"] = ", ".join(witness.effects) or "none"


def _invoke(prepared: Invocation, seen: Observation) -> None:
    receiver, name, args, kwargs = prepared
    records = [(value, _members(value)) for value in (*args, *kwargs.values()) if type(value) in (dict, list)]
    witness = SPY.witness = Witness(*prepared)
    try:
        outcome = getattr(receiver, name)(*args, **kwargs)
    except Exception as error:
        outcome = error
    SPY.witness = None
    if any(_members(value) != members for value, members in records):
        witness.effects.append("changed an argument")
    seen["forwarding"] = witness.forwarding(outcome)
    seen["effects"] = ", ".join(witness.effects) or "none"
    if hasattr(type(outcome), "release"):
        outcome.release()


def _members(container: Any) -> list[int]:
    return list(map(id, container.values() if type(container) is dict else container))
