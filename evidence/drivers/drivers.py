"""The drivers that check the model, and what each is expected to offer."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from conformance.files.steps import encode_step
from evidence.drivers.outcome import Record, call_of
from refmodel.calls.requests import call_request
from refmodel.core.arguments import Image, enum_number
from refmodel.core.enums import CUBE_FACES
from refmodel.core.overloads import bind
from refmodel.core.pixel_formats import FORMAT_NAMES, TYPE_NAMES

ROOT = Path(__file__).parents[2]
BC = ("S3TC", "RGTC", "BPTC")
# Only their stencil aspect can be written, and wgpu-py passes no aspect on.
COMBINED = ("depth24plus-stencil8", "depth32float-stencil8")
NORM16 = tuple(f"{channels}16{kind}" for channels in ("r", "rg", "rgba") for kind in ("unorm", "snorm"))


@dataclass(frozen=True)
class Driver:
    name: str
    api: str
    module: str
    families: tuple[str, ...]
    has_images: bool = False
    lacks: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)

    def run(self, steps: Iterable[Record]) -> Record:
        """In a process of its own: GL, wgpu and Chromium each keep process-wide state, and wgpu may abort."""
        process = subprocess.run(
            [sys.executable, "-m", "evidence.drivers.worker", self.module],
            input=json.dumps([_request(step) for step in steps]),
            env=os.environ | self.environment,
            cwd=ROOT,
            capture_output=True,
            text=True,
            timeout=600,
        )
        if process.returncode:
            raise ChildProcessError(f"{self.name} ended with status {process.returncode}:\n{process.stderr}")
        result: Record = json.loads(process.stdout)
        return result


DRIVERS = {
    driver.name: driver
    for driver in (
        Driver(
            "llvmpipe", "webgl", "llvmpipe", (*BC, "ETC2", "ASTC"), environment={"PYOPENGL_PLATFORM": "egl"}
        ),
        Driver("chromium-webgl", "webgl", "chromium", (*BC, "ETC1", "ETC2", "ASTC"), has_images=True),
        Driver(
            "lavapipe",
            "webgpu",
            "wgpu_native",
            BC,
            lacks=COMBINED,
            environment={"GPUCONFORM_ADAPTER": "Vulkan"},
        ),
        Driver("chromium-webgpu", "webgpu", "chromium", (*BC, "ETC2", "ASTC"), has_images=True, lacks=NORM16),
    )
}


def _request(step: Record) -> Record:
    """The harness's request, and which enums name its format. Nothing in it gives a size in bytes."""
    call = bind(step)
    request: Record = step | encode_step(call_request(call, call_of(step)))
    numbers = call.numbers
    if "storage" in request and numbers["target"] in CUBE_FACES.values():
        # A cube is square even where its blocks are not.
        request["storage"]["height"] = request["storage"]["width"]
    if call.name.startswith("compressed"):
        request |= {"layout": [numbers["format"]], "sampler": ""}
    elif call.name.startswith("tex") and step.get("readBack"):
        internal_format = numbers.get("internalformat") or enum_number(step["storage"])
        integer_sampler = "u" if TYPE_NAMES[numbers["type"]].startswith("UNSIGNED") else "i"
        request |= {
            "layout": [internal_format, numbers["format"], numbers["type"]],
            "sampler": integer_sampler if "INTEGER" in FORMAT_NAMES[numbers["format"]] else "",
            "image": isinstance(call.objects["source"], Image),
        }
    return request
