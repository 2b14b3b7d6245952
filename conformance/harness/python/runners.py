"""For each profile, what runs its programs on a Python class."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

from conformance.files.gpus import chosen_gpu
from conformance.harness.python.cache import run_cache
from conformance.harness.python.counters import CountersRunner, Surface
from conformance.harness.python.engine.bridge import CacheEngine
from conformance.harness.python.engine.gpu import EngineGpu
from conformance.harness.python.engine.runner import run_engine
from conformance.harness.python.frame import run_frame
from conformance.harness.python.readers import Gpu
from conformance.harness.python.steps import Observation
from conformance.harness.python.texture import run_texture
from conformance.messages.errors import CannotJudge

Runner = Callable[[Any], list[Observation]]
"""Takes the steps as they were decoded from the request."""

# Mesa's software drivers would spend longer on threads, optimisation and wide vectors than on tiny draws.
SOFTWARE_DRIVER_SETTINGS = {"LP_NUM_THREADS": "0", "GALLIVM_PERF": "nopt", "LP_NATIVE_VECTOR_WIDTH": "128"}
BARE_TEXTURE_MEMBERS = (
    "texture_memory_bytes",
    "live_texture_count",
    "TextureSource",
    "Region",
    "lacks",
    "texture_dimensions",
)


def is_bare_texture(target_class: type) -> bool:
    return hasattr(target_class, "mark_dirty")


def target_of(target_class: type) -> Any:
    for name, value in SOFTWARE_DRIVER_SETTINGS.items():
        os.environ.setdefault(name, value)
    if chosen_gpu() == "software":
        # For an engine that opens a context of its own.
        os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    if not is_bare_texture(target_class):
        return target_class()
    members = {"Texture": target_class}
    for owner in (sys.modules[target_class.__module__], target_class):
        members |= {name: getattr(owner, name) for name in BARE_TEXTURE_MEMBERS if hasattr(owner, name)}
    return SimpleNamespace(**members)


def runner_of(target: Any, profile: str, api: str) -> Runner:
    if profile == "texture":
        return partial(run_texture, target)
    if profile == "counters":
        return CountersRunner(partial(_surface(api), target), target.read_counters).run
    if profile in ("cache", "frame"):
        run = run_cache if profile == "cache" else run_frame
        return partial(run, target, getattr(target, f"{api}_renderer"), reader_gpus(target, api))
    return partial(run_engine, profile, engine_maker(target, api), engine_gpus(target, api))


def engine_maker(target: Any, api: str) -> Callable[[Any], Any]:
    if api == "opengl":
        return lambda _: target.opengl_engine()
    return getattr(target, f"{api}_engine", None) or partial(
        CacheEngine, target, getattr(target, f"{api}_renderer")
    )


def reader_gpus(target: object, api: str) -> Callable[[int], Gpu]:
    return partial(_reader_gpu, "wgpu" if api == "wgpu" else "moderngl", _own_device(target, api))


def engine_gpus(target: object, api: str) -> Callable[[bool], EngineGpu]:
    return partial(_engine_gpu, api, _own_device(target, api))


@contextmanager
def needing_extra(library: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise CannotJudge(f"{error}: install gpuconform with its [{library}] extra") from error


def _own_device(target: object, api: str) -> Callable[[], Any] | None:
    return getattr(target, "wgpu_device", None) if api == "wgpu" else None


def _surface(api: str) -> Callable[[Any], Surface]:
    reader_gpus(None, api)(0)
    if api == "wgpu":
        from conformance.harness.python.wgpu_calls import QueueSurface

        return QueueSurface
    from conformance.harness.python.moderngl_calls import ModernglSurface
    from conformance.harness.python.webgl_calls import WebGLSurface

    return WebGLSurface if api == "webgl" else ModernglSurface


@functools.cache
def _reader_gpu(library: str, own_device: Callable[[], Any] | None, reader: int) -> Gpu:
    with needing_extra(library):
        if library == "wgpu":
            from conformance.harness.python.wgpu_gpu import WgpuGpu

            return WgpuGpu(own_device)
        from conformance.harness.python.gl_gpu import GlGpu

        return GlGpu()


@functools.cache
def _engine_gpu(api: str, own_device: Callable[[], Any] | None, is_for_losses: bool) -> EngineGpu:
    """Apart from those of the other profiles, whose read-backs expect GL's default state."""
    if api == "wgpu":
        from conformance.harness.python.engine.wgpu_gpu import EngineDevice

        return EngineDevice(own_device)
    if api == "opengl":
        from conformance.harness.python.engine.gl_own import OwnContext

        return OwnContext()
    from conformance.harness.python.engine.gl_gpu import EngineContext

    return EngineContext()
