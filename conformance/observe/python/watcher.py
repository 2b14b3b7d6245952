"""Patches the GPU libraries, keeps the inventory of each device, and tells a listener what happens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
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
        self.new_device: Callable[[str], Device] = Device
        """For an API's handle that is seen for the first time."""
        self.is_paused = False
        self._deferred: Exception | None = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.is_paused = True
        try:
            yield
        finally:
            self.is_paused = False

    def raise_deferred(self) -> None:
        """Raises what the listener raised in a call from C, which no exception can pass through."""
        error, self._deferred = self._deferred, None
        if error:
            raise error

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
        return self.devices.get(handle) or self.devices.put(handle, self.new_device(api))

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
            self.lose_device(device)

    def lose_device(self, device: Device) -> None:
        device.is_lost = True
        for resource in list(device.live.values()):
            self.free(resource, State.LOST)

    def lose_track(self, call: str, why: str | Exception) -> None:
        self.listener.not_followed(call, _reason(why))
        self.listener.lost_track(why if isinstance(why, Exception) else None)

    def after(self, owner: object, names: str, decode: Function) -> None:
        """For each of the spaced `names`, `decode` gets the result of a call and then its arguments."""
        for name in names.split():
            self.wrap(owner, name, partial(self._observed, decode))

    def upload(self, api: str, owner: type, name: str, count: Callable[..., Count], decode: Function) -> None:
        """`count` gets the call's arguments. `decode` gets the count and the result before them."""
        self.wrap(owner, name, partial(self._counted, api, count, decode))

    def decode_in_callback(self, call: str, decode: Function, *args: object) -> None:
        if self.is_paused:
            return
        try:
            decode(*args)
        except Exception as error:
            try:
                self.lose_track(call, error)
            except Exception as raised:
                self._deferred = self._deferred or raised

    def _observed(self, decode: Function, original: Function) -> Function:
        def observed(*args: object, **kwargs: object) -> object:
            result = original(*args, **kwargs)
            if not self.is_paused:
                try:
                    decode(result, *args, **kwargs)
                except Exception as error:
                    self.lose_track(original.__qualname__, error)
            return result

        return observed

    def _counted(self, api: str, count_of: Function, decode: Function, original: Function) -> Function:
        upload_called, note_api = self.listener.upload_called, self.apis.add

        def counted(*args: object, **kwargs: object) -> object:
            if self.is_paused:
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
                self.lose_track(original.__qualname__, error)
            else:
                if count is None:
                    self.listener.not_followed(original.__qualname__, "its bytes could not be counted")
            return result

        return counted


def _reason(why: str | Exception) -> str:
    return why if isinstance(why, str) else f"it could not be decoded ({type(why).__name__}: {why})"


def flat(data: Any) -> memoryview:
    """The bytes that a driver is given, in the order of their memory."""
    try:
        return memoryview(data).cast("B")
    except (TypeError, BufferError):
        # PyGLM's matrices lie column by column, and no view of one can be cast.
        return memoryview(b"".join([data]))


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
