"""The harness for a Python class."""

import functools
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import orjson

from conformance.files.spec import ENGINE_PROFILES, KINDS
from conformance.harness.provenance import LoadedModules
from conformance.harness.python.cache import run_cache
from conformance.harness.python.counters import CountersRunner, Surface
from conformance.harness.python.engine.bindings import has_engine, offer_of
from conformance.harness.python.engine.runner import run_engine
from conformance.harness.python.frame import run_frame
from conformance.harness.python.readers import Gpu
from conformance.harness.python.steps import Observation
from conformance.harness.python.texture import run_texture
from conformance.messages.errors import CannotJudge

Runner = Callable[[Any], list[Observation]]
"""Takes the steps as they were decoded from the request."""

NOT_IN_PYTHON = {
    "image-sources": "Python's GPU libraries take no image-like sources",
    "context-restore": "only a browser restores a lost context",
    "webgl1": "only a browser has WebGL1",
}
GL_LACKS = {**NOT_IN_PYTHON, "webgpu-calls": "wraps no WebGPU queue"}
API_LACKS = {
    "webgl": GL_LACKS,
    "moderngl": {**GL_LACKS, "gl-enums": "moderngl's API takes no enums or compressed blocks"},
    "wgpu": {**NOT_IN_PYTHON, "webgl-calls": "wraps no GL context"},
}
# Mesa's software drivers would spend longer on waking threads and optimising shaders than on tiny draws.
SOFTWARE_DRIVER_SETTINGS = {"LP_NUM_THREADS": "0", "GALLIVM_PERF": "nopt"}
BARE_TEXTURE_MEMBERS = (
    "texture_memory_bytes",
    "live_texture_count",
    "TextureSource",
    "Region",
    "lacks",
    "texture_dimensions",
)


class PythonHarness:
    def __init__(self, target_class: type) -> None:
        for name, value in SOFTWARE_DRIVER_SETTINGS.items():
            os.environ.setdefault(name, value)
        is_bare_texture = hasattr(target_class, "mark_dirty")
        self.target = _bare_texture(target_class) if is_bare_texture else target_class()
        self.runners: dict[tuple[str, str], Runner] = {}
        self.bindings: list[dict[str, Any]] = []
        self._newly_loaded = LoadedModules(target_class.__module__.partition(".")[0])
        for api in API_LACKS:
            if self._has("read_counters", f"wrap_{api}", *["open_webgl"] * (api == "webgl")):
                runner = CountersRunner(partial(_surface(api), self.target), self.target.read_counters)
                self._bind("counters", api, runner.run, _gpu(_library(api), 0).driver, API_LACKS[api])
        if self._has("Texture", "texture_memory_bytes", "live_texture_count"):
            self._bind("texture", "python", partial(run_texture, self.target), "")
            self.bindings[-1]["kinds"] = list(getattr(self.target, "texture_dimensions", ()))
        for api in ("moderngl", "wgpu"):
            own_device = getattr(self.target, "wgpu_device", None) if api == "wgpu" else None
            gpu_of = partial(_gpu, api, own_device=own_device) if own_device else partial(_gpu, api)
            for profile, needed, run in (("cache", "Texture", run_cache), ("frame", "Scene", run_frame)):
                if self._has(needed, f"{api}_renderer"):
                    make = getattr(self.target, f"{api}_renderer")
                    self._bind(profile, api, partial(run, self.target, make, gpu_of), gpu_of(0).driver)
            if has_engine(self.target, api):
                self._bind_engine(api, gpu_of(0))
        if not self.bindings:
            needs = (
                "a Texture needs texture_memory_bytes and live_texture_count, on its class or in its module"
            )
            others = "read_counters with wrap_moderngl or wrap_wgpu, or Texture with its two totals"
            raise CannotJudge(
                needs
                if is_bare_texture
                else f"{target_class.__name__} has no profile's members, such as {others}"
            )

    def _has(self, *members: str) -> bool:
        return all(hasattr(self.target, member) for member in members)

    def _bind(
        self, profile: str, api: str, runner: Runner, driver: str, lacks: dict[str, str] | None = None
    ) -> None:
        declared = dict(getattr(self.target, "lacks", {}))
        declared = {name: reason for name, reason in declared.items() if name.strip().lower() not in KINDS}
        # What the API can do is not the target's to opt out of.
        lacking = declared if lacks is None else lacks
        self.runners[profile, api] = runner
        self.bindings.append({"profile": profile, "api": api, "driver": driver, "lacks": lacking})

    def _bind_engine(self, api: str, gpu: Gpu) -> None:
        make_engine, gpu_of, kinds, lacks = offer_of(self.target, api, gpu.handle)
        for profile in ENGINE_PROFILES:
            self._bind(profile, api, partial(run_engine, profile, make_engine, gpu_of), gpu.driver, lacks)
            self.bindings[-1]["kinds"] = kinds

    def handshake(self) -> dict[str, Any]:
        name = getattr(self.target, "name", None)
        return {"bindings": self.bindings, **self._newly_loaded()} | (
            {"name": name} if isinstance(name, str) else {}
        )

    def run(self, request: bytes) -> bytes:
        message = orjson.loads(request)
        observations = self.runners[message["profile"], message["api"]](message["steps"])
        reply = {"type": "result", "id": message["id"], "observations": observations, **self._newly_loaded()}
        try:
            return orjson.dumps(reply, default=repr, option=orjson.OPT_SERIALIZE_NUMPY)
        except orjson.JSONEncodeError:
            # An integer past 64 bits or a lone surrogate is for the judge to see, like any wrong value.
            return json.dumps(reply, default=repr).encode()


def _bare_texture(texture_class: type) -> Any:
    members = {"Texture": texture_class}
    for owner in (sys.modules[texture_class.__module__], texture_class):
        members |= {name: getattr(owner, name) for name in BARE_TEXTURE_MEMBERS if hasattr(owner, name)}
    return SimpleNamespace(**members)


def _library(api: str) -> str:
    return "wgpu" if api == "wgpu" else "moderngl"


def _surface(api: str) -> Callable[[Any], Surface]:
    _gpu(_library(api), 0)
    if api == "wgpu":
        from conformance.harness.python.wgpu_calls import QueueSurface

        return QueueSurface
    from conformance.harness.python.moderngl_calls import ModernglSurface
    from conformance.harness.python.webgl_calls import WebGLSurface

    return WebGLSurface if api == "webgl" else ModernglSurface


@functools.cache
def _gpu(library: str, reader: int, own_device: Callable[[], Any] | None = None) -> Gpu:
    try:
        if library == "wgpu":
            from conformance.harness.python.wgpu_gpu import WgpuGpu

            return WgpuGpu(own_device)
        from conformance.harness.python.gl_gpu import GlGpu

        return GlGpu()
    except ModuleNotFoundError as error:
        raise CannotJudge(f"{error}: install gpuconform with its [{library}] extra") from error
