"""Patches the GPU libraries, keeps the inventory of each device, and tells a listener what happens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from conformance.observe.python.events import Listener
from conformance.observe.python.patches import Function, Patches
from conformance.observe.python.resources import Device, Hold, Records, Resource, State
from refmodel import Count

Value = TypeVar("Value")


class Watcher(Patches):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self.listener = listener
        self.apis: set[str] = set()
        self.devices: Records[Device] = self.records()
        self.holds: Records[Hold] = self.records()
        self.descriptors: Records[dict[str, Any]] = self.records()
        """Of wgpu-py's samplers and views, which do not keep their own."""
        self.end_passes: Callable[[], None] = lambda: None
        """GL has no call that ends a pass, so whoever knows that a frame is over calls this."""
        self._is_paused = False

    def watch_gl(self, *, direct_calls: bool = False) -> None:
        """`direct_calls` adds PyOpenGL, whose import settles its platform for the whole process."""
        from conformance.observe.python.gl_draws import GlDraws

        draws = GlDraws(self)
        self.end_passes = draws.end_passes
        if direct_calls:
            from conformance.observe.python.gl_direct import GlDirectCalls

            draws.is_rebound = GlDirectCalls(self).is_bound

    def watch_wgpu(self, *, readable: bool = False) -> None:
        """`readable` lets every buffer and texture be copied from, and has each draw name its buffers."""
        from conformance.observe.python.wgpu_commands import WgpuCommands

        commands = WgpuCommands(self, names_buffers=readable)
        if readable:
            commands.uploads.make_storage_readable()

    def watch_canvases(self) -> None:
        def presented(_: None, presenter: object, **__: object) -> None:
            # A rendercanvas on the screen presents through wgpu-py too, and that is the same frame.
            if getattr(presenter, "_present_to_screen", False) is not True:
                self.listener.presented()

        if find_spec("wgpu"):
            from wgpu.backends.wgpu_native import GPUCanvasContext

            self.after(GPUCanvasContext, "present", presented)
        if find_spec("rendercanvas"):
            from rendercanvas import BaseRenderCanvas

            self.after(BaseRenderCanvas, "_draw_and_present", presented)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._is_paused = True
        try:
            yield
        finally:
            self._is_paused = False

    def live(self, handle: object) -> tuple[int, int]:
        """The live objects and the live bytes of a moderngl context or a wgpu device."""
        device = self.devices.get(handle)
        return (len(device.live), device.live_bytes) if device else (0, 0)

    # The rest is for the modules that decode an API.

    def records(self) -> Records[Value]:
        records = Records[Value]()
        self.callback(records.clear)
        return records

    def device(self, api: str, handle: object) -> Device:
        self.apis.add(api)
        return self.devices.get(handle) or self.devices.put(handle, Device(api))

    def add(self, resource: Resource) -> Resource:
        resource.device.live[resource.name] = resource
        self.listener.made(resource)
        return resource

    def free(self, resource: Resource, state: State = State.RELEASED) -> None:
        if resource.state is State.LIVE:
            resource.state = state
            if resource.device.live.get(resource.name) is resource:
                del resource.device.live[resource.name]
            self.listener.freed(resource)

    def release(self, _: None, handle: object) -> None:
        if hold := self.holds.get(handle):
            self.free(hold.resource)

    def lose(self, _: None, handle: object) -> None:
        if device := self.devices.get(handle):
            device.is_lost = True
            for resource in list(device.live.values()):
                self.free(resource, State.LOST)

    def after(self, owner: object, names: str, decode: Function) -> None:
        """For each of the spaced `names`, `decode` gets the result of a call and then its arguments."""
        for name in names.split():
            self.wrap(owner, name, partial(self._observed, decode))

    def upload(self, api: str, owner: type, name: str, count: Callable[..., Count], decode: Function) -> None:
        """`count` gets the call's arguments. `decode` gets the count and the result before them."""
        self.wrap(owner, name, partial(self._counted, api, count, decode))

    def _observed(self, decode: Function, original: Function) -> Function:
        def observed(*args: object, **kwargs: object) -> object:
            result = original(*args, **kwargs)
            if not self._is_paused:
                try:
                    decode(result, *args, **kwargs)
                except Exception as error:
                    self.listener.lost_track(error)
            return result

        return observed

    def _counted(self, api: str, count_of: Function, decode: Function, original: Function) -> Function:
        upload_called, note_api = self.listener.upload_called, self.apis.add

        def counted(*args: object, **kwargs: object) -> object:
            if self._is_paused:
                return original(*args, **kwargs)
            try:
                count = count_of(*args, **kwargs)
            except Exception:
                count = None
            note_api(api)
            upload_called(count)
            result = original(*args, **kwargs)
            try:
                decode(count, result, *args, **kwargs)
            except Exception as error:
                self.listener.lost_track(error)
            return result

        return counted


def frozen(value: Any) -> object:
    """An argument as something that hashes by content; an object of wgpu-py's stands for itself."""
    if isinstance(value, int | float):
        # As numbers, -1 and -2 have one hash.
        return repr(value)
    if hasattr(value, "uid"):
        return value.uid
    if hasattr(value, "items"):
        return tuple((key, frozen(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    with suppress(TypeError):
        return bytes(memoryview(value))
    return value
