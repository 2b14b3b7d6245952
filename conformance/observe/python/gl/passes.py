"""GL has no passes, so one is a run of clears and draws on a framebuffer, by whichever library."""

from collections.abc import Sequence
from dataclasses import dataclass

from conformance.observe.python.events import Listener, Pass
from conformance.observe.python.resources import Device, Resource


@dataclass(eq=False)
class GlPass(Pass):
    framebuffer: int = 0
    has_drawn: bool = False
    is_cleared: bool = False
    is_depth_cleared: bool = False
    is_compared: bool = False
    """Whether the state of its raw calls is asked for, which is slow."""


class GlPasses:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._open: dict[Device, GlPass] = {}
        self.raw_changes = 0
        """How often raw calls have changed state. Passes with such a change between them may differ."""

    def on(self, device: Device, framebuffer: int) -> GlPass | None:
        current = self._open.get(device)
        return current if current and current.framebuffer == framebuffer else None

    def begin(self, device: Device, framebuffer: int, targets: Sequence[Resource] = ()) -> GlPass:
        self.end(device)
        begun = self._open[device] = GlPass(targets, framebuffer=framebuffer)
        self._listener.pass_recorded(begun)
        self._listener.pass_began(begun)
        return begun

    def end(self, device: Device) -> None:
        if done := self._open.pop(device, None):
            done.is_repeatable &= done.has_drawn
            self._listener.pass_ended(done)

    def end_if_drawn(self, device: Device) -> None:
        if (current := self._open.get(device)) and current.has_drawn:
            self.end(device)

    def end_on(self, resource: Resource) -> None:
        if (current := self._open.get(resource.device)) and resource in current.targets:
            self.end(resource.device)

    def end_all(self) -> None:
        for device in list(self._open):
            self.end(device)
