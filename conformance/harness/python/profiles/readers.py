"""The renderers of one program, each on a watched context or device."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.traffic import TRAFFIC, WATCHER, Traffic
from conformance.observe.python.resources import Device

MakeRenderer = Callable[[object], Any]


class Readers:
    def __init__(self, make_renderer: MakeRenderer, gpu_of: Callable[[int], Gpu]) -> None:
        self._make_renderer, self._gpu_of = make_renderer, gpu_of
        self._renderers: dict[int, Any] = {}
        self._unbilled: defaultdict[tuple[int, str], Traffic] = defaultdict(Traffic)
        self._active: int | None = None

    def activate(self, reader: int) -> tuple[Any, Gpu]:
        gpu = self._gpu_of(reader)
        gpu.activate()
        self._active = reader
        if reader not in self._renderers:
            gpu.open()
            self._renderers[reader] = self._make_renderer(gpu.handle)
        return self._renderers[reader], gpu

    def record(self, subject: str, caller: int | None = None) -> AbstractContextManager[None]:
        """An engine may upload as soon as it hears of a change. That is billed at the subject's next use."""

        def account(device: Device | None) -> Traffic:
            if caller is not None:
                return self._unbilled[caller, subject]
            # A uniform call names no context, and so is on the current one.
            if device is None and self._active is not None:
                return self._unbilled[self._active, subject]
            for reader in self._renderers:
                if device and WATCHER.devices.get(self._gpu_of(reader).handle) is device:
                    return self._unbilled[reader, subject]
            return Traffic()

        return TRAFFIC.recording(account)

    def bill(self, reader: int, subject: str, work: Callable[[], Any], times: int = 1) -> tuple[Any, Traffic]:
        with self.record(subject, reader):
            for _ in range(times):
                result = work()
        return result, self._unbilled.pop((reader, subject), Traffic())

    def forget(self, *, reader: int | None = None, subject: str | None = None) -> None:
        """Forgives what was sent to a reader that is lost, or for a subject that will not be used again."""
        for key in [key for key in self._unbilled if key[0] == reader or key[1] == subject]:
            del self._unbilled[key]

    def close(self) -> None:
        for reader in self._renderers:
            renderer, gpu = self.activate(reader)
            gpu.finish()
            if hasattr(renderer, "dispose"):
                renderer.dispose()
