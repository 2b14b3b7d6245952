"""For each profile, what runs its programs on a Python class."""

import functools
import os
import sys
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from conformance.files.gpus import chosen_gpu
from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.profiles.cache import run_cache
from conformance.harness.python.profiles.counters.runner import CountersRunner, Surface
from conformance.harness.python.profiles.engine.bridge import CacheEngine
from conformance.harness.python.profiles.engine.runner import MakeEngine, run_engine
from conformance.harness.python.profiles.frame import run_frame
from conformance.harness.python.profiles.texture import run_texture
from conformance.harness.python.steps import Observation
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
        return partial(run, target, getattr(target, f"{api}_renderer"), gpus_of(target, api))
    frees_on_close = "frees-on-close" not in (name.strip().lower() for name in getattr(target, "lacks", {}))
    return partial(
        run_engine, profile, engine_maker(target, api), gpus_of(target, api), frees_on_close=frees_on_close
    )


def engine_maker(target: Any, api: str) -> MakeEngine:
    if api == "opengl":
        return lambda _: target.opengl_engine()
    return getattr(target, f"{api}_engine", None) or partial(
        CacheEngine, target, getattr(target, f"{api}_renderer")
    )


def gpus_of(target: object, api: str) -> Callable[[int], Gpu]:
    """Each slot has a context or device of its own."""
    own_device = getattr(target, "wgpu_device", None) if api == "wgpu" else None
    return partial(_gpu, "moderngl" if api == "webgl" else api, own_device)


def _surface(api: str) -> Callable[[Any], Surface]:
    gpus_of(None, api)(0).activate()
    if api == "wgpu":
        from conformance.harness.python.profiles.counters.wgpu_calls import QueueSurface

        return QueueSurface
    from conformance.harness.python.profiles.counters.moderngl_calls import ModernglSurface
    from conformance.harness.python.profiles.counters.webgl_calls import WebGLSurface

    return WebGLSurface if api == "webgl" else ModernglSurface


@functools.cache
def _gpu(api: str, own_device: Callable[[], object] | None, slot: int) -> Gpu:
    """Each library is an optional dependency."""
    try:
        if api == "wgpu":
            from conformance.harness.python.gpu.wgpu_gpu import WgpuGpu

            return WgpuGpu(own_device)
        if api == "opengl":
            from conformance.harness.python.gpu.gl_gpu import GlGpu

            return GlGpu()
        from conformance.harness.python.gpu.moderngl_gpu import ModernglGpu

        return ModernglGpu()
    except ModuleNotFoundError as error:
        extra = "wgpu" if api == "wgpu" else "moderngl"
        raise CannotJudge(f"{error}: install gpuconform with its [{extra}] extra") from error
