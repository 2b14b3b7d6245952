"""What `make engines` runs."""

from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
KNOWN_FAILURES = Path(__file__).with_name("known")
OLD_THREE = {"GPUCONFORM_THREE": str(ROOT / "node_modules/three-old")}
MEMORY_CLAUSES = ("--clause=TEX-5", "--clause=TEX-6", "--clause=TEX-16")


@dataclass(frozen=True)
class Run:
    target: str
    arguments: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    has_wrong_mip_sums: bool = False
    repeats_instance_uploads: bool = False


RUNS = {
    "three-webgl": Run("three-webgl"),
    "three-webgpu": Run("three-webgpu"),
    "three-old-webgpu": Run("three-webgpu", ("--profile=frame",), OLD_THREE, repeats_instance_uploads=True),
    "pixi-webgl": Run("pixi-webgl"),
    "pixi-webgpu": Run("pixi-webgpu"),
    "pygfx": Run("pygfx"),
    "three-memory": Run("three-memory", MEMORY_CLAUSES),
    "three-old-memory": Run("three-memory", MEMORY_CLAUSES, OLD_THREE, has_wrong_mip_sums=True),
    "webgl-memory": Run("webgl-memory", MEMORY_CLAUSES, has_wrong_mip_sums=True),
    "webgpu-memory": Run("webgpu-memory", MEMORY_CLAUSES),
    "wgpu-diagnostics": Run("wgpu-diagnostics", MEMORY_CLAUSES, has_wrong_mip_sums=True),
}
