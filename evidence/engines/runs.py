"""What `make engines` runs."""

from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
OUT = ROOT / "build/engines"
FIREFOX_OUT = OUT / "firefox"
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
    needs_display: bool = False


ON_BOTH_APIS = ("babylon", "playcanvas", "three", "pixi", "luma")
ON_THE_WEB = (*(f"{engine}-{api}" for engine in ON_BOTH_APIS for api in ("webgl", "webgpu")), "phaser")
ENGINES = (*ON_THE_WEB, "pygfx", "vispy", "pyglet", "raylib")
# What firefox.toml explains.
IN_FIREFOX = tuple(name for name in ON_THE_WEB if not name.startswith(("luma", "phaser")))
FIREFOX_SPEC = "1.1"
RUNS = {
    **{name: Run(name, needs_display=name == "raylib") for name in ENGINES},
    "three-old-webgpu": Run("three-webgpu", ("--profile=frame",), OLD_THREE, repeats_instance_uploads=True),
    "three-memory": Run("three-memory", MEMORY_CLAUSES),
    "three-old-memory": Run("three-memory", MEMORY_CLAUSES, OLD_THREE, has_wrong_mip_sums=True),
    "webgl-memory": Run("webgl-memory", MEMORY_CLAUSES, has_wrong_mip_sums=True),
    "webgpu-memory": Run("webgpu-memory", MEMORY_CLAUSES),
    "wgpu-diagnostics": Run("wgpu-diagnostics", MEMORY_CLAUSES, has_wrong_mip_sums=True),
}
