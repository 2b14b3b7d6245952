"""The renderers of one program, each on a watched context or device."""

from collections.abc import Callable
from typing import Any, Protocol

from conformance.harness.python.steps import Observation


class Gpu(Protocol):
    driver: str

    @property
    def handle(self) -> Any:
        """The context or device, as the target gets it."""

    def activate(self) -> None: ...
    def reset(self) -> None:
        """Forgets what an earlier program left behind."""

    def lose(self) -> None: ...
    def inspect(self, use: Any, probes: list[list[float]], seen: Observation) -> None: ...
    def read_pictures(self, textures: list[Any], seen: Observation) -> None: ...
    def flush(self) -> None:
        """Completes the observations, which may have been waiting for one read-back."""


class Readers:
    def __init__(self, make_renderer: Callable[[Any], Any], gpu_of: Callable[[int], Gpu]) -> None:
        self._make_renderer, self._gpu_of = make_renderer, gpu_of
        self._renderers: dict[int, Any] = {}

    def activate(self, reader: int) -> tuple[Any, Gpu]:
        gpu = self._gpu_of(reader)
        gpu.activate()
        if reader not in self._renderers:
            gpu.reset()
            self._renderers[reader] = self._make_renderer(gpu.handle)
        return self._renderers[reader], gpu

    def close(self) -> None:
        for reader in self._renderers:
            renderer, gpu = self.activate(reader)
            gpu.flush()
            if hasattr(renderer, "dispose"):
                renderer.dispose()
