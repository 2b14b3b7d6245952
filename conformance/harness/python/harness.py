"""The harness for a Python class."""

import json
import os
from collections.abc import Sequence
from typing import Any

import orjson

from conformance.files.spec import APIS, is_of_kinds
from conformance.harness.provenance import LoadedModules
from conformance.harness.python import uncaught
from conformance.harness.python.profiles.engine.bindings import driver_of, has_engine, offer_of
from conformance.harness.python.profiles.engine.members import misspellings
from conformance.harness.python.runners import Runner, is_bare_texture, runner_of, target_of
from conformance.messages.errors import CannotJudge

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
ENGINE_MEMBERS = ("moderngl_engine", "wgpu_engine", "opengl_engine")


class PythonHarness:
    def __init__(self, target_class: type) -> None:
        self.target, name = target_of(target_class), target_class.__name__
        for error in uncaught.ERRORS:
            raise CannotJudge(f"nothing caught {error} while {name} was loaded")
        for wrong in misspellings(self.target, ENGINE_MEMBERS):
            raise CannotJudge(f"{name} has {wrong}")
        self.runners: dict[tuple[str, str], Runner] = {}
        self.bindings: list[dict[str, Any]] = []
        self._newly_loaded = LoadedModules(target_class.__module__.partition(".")[0])
        only_api = os.environ.get("GPUCONFORM_API")
        self._bind_all([only_api] if only_api else APIS)
        if self.bindings:
            return
        if only_api:
            raise CannotJudge(f"{name} has no profile on {only_api}, which --api asks for")
        if is_bare_texture(target_class):
            raise CannotJudge(
                "a Texture needs texture_memory_bytes and live_texture_count, on its class or in its module"
            )
        members = "wgpu_engine, read_counters with wrap_moderngl, or Texture with its two totals"
        raise CannotJudge(f"{name} has no profile's members, such as {members}")

    def _bind_all(self, apis: Sequence[str]) -> None:
        target = self.target
        for api in filter(API_LACKS.__contains__, apis):
            if self._has("read_counters", f"wrap_{api}") and (api != "webgl" or self._has("open_webgl")):
                self._bind("counters", api, driver_of(None, api).name, API_LACKS[api])
        if self._has("Texture", "texture_memory_bytes", "live_texture_count"):
            self._bind("texture", "python", "")
            self.bindings[-1]["kinds"] = list(getattr(target, "texture_dimensions", ()))
        for api in filter(("moderngl", "wgpu").__contains__, apis):
            for profile, needed in (("cache", "Texture"), ("frame", "Scene")):
                if self._has(needed, f"{api}_renderer"):
                    self._bind(profile, api, driver_of(target, api).name)
            if has_engine(target, api):
                self._bind_engine(api)
        if "opengl" in apis and self._has("opengl_engine"):
            self._bind_engine("opengl")

    def _has(self, *members: str) -> bool:
        return all(hasattr(self.target, member) for member in members)

    def _bind(self, profile: str, api: str, driver: str, lacks: dict[str, str] | None = None) -> None:
        declared = dict(getattr(self.target, "lacks", {}))
        declared = {name: reason for name, reason in declared.items() if not is_of_kinds(name)}
        # What the API can do is not the target's to opt out of.
        lacking = declared if lacks is None else lacks
        self.runners[profile, api] = runner_of(self.target, profile, api)
        self.bindings.append({"profile": profile, "api": api, "driver": driver, "lacks": lacking})

    def _bind_engine(self, api: str) -> None:
        driver = driver_of(self.target, api)
        offer, limits = offer_of(self.target, api, driver), getattr(self.target, "limits", {})
        for profile in offer.profiles:
            self._bind(profile, api, driver.name, offer.lacks)
            self.bindings[-1].update(kinds=offer.kinds, limits=limits, longestSide=driver.longest_side)
            if profile == "lifetime":
                self.bindings[-1]["measures"] = ["object-counts", "heap-size"]
            if profile == "picture":
                self.bindings[-1]["styles"] = offer.styles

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
