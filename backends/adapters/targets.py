"""The entry points. They are functions, so that an engine is looked for only when its target is named."""

from importlib.util import find_spec
from pathlib import Path

from backends.adapters.npm import Supported, Wanted, find_package
from conformance.adapter import BrowserModule, NotInstalled

HERE = Path(__file__).parent

THREE = Wanted("three", "GPUCONFORM_THREE", Supported((0, 169), 0))
PIXI = Wanted("pixi.js", "GPUCONFORM_PIXI", Supported((8, 6), 8))
PIXI_FILES = {"pixi.js": "dist/pixi.mjs"}
BABYLON = Wanted("@babylonjs/core", "GPUCONFORM_BABYLON", Supported((7, 10), 9))
PLAYCANVAS = Wanted("playcanvas", "GPUCONFORM_PLAYCANVAS", Supported((2, 12), 2))
PLAYCANVAS_FILES = {"playcanvas": "build/playcanvas.mjs"}
PHASER = Wanted("phaser", "GPUCONFORM_PHASER", Supported((4, 1), 4))
LUMA = Wanted("@luma.gl/core", "GPUCONFORM_LUMA", Supported((9, 4), 9))


def three_webgl() -> BrowserModule:
    return _module("three/webgl.js", THREE, {"three": "build/three.module.js"}, "WebGL")


def three_webgpu() -> BrowserModule:
    return _module("three/webgpu.js", THREE, _three_webgpu_files(), "WebGPU")


def pixi_webgl() -> BrowserModule:
    return _module("pixi/webgl.js", PIXI, PIXI_FILES, "WebGL")


def pixi_webgpu() -> BrowserModule:
    return _module("pixi/webgpu.js", PIXI, PIXI_FILES, "WebGPU")


def babylon_webgl() -> BrowserModule:
    return _babylon("babylon/webgl.js", BABYLON, "WebGL")


def babylon_webgpu() -> BrowserModule:
    # Before 8.0, it fetches a compiler for its shaders from the network.
    return _babylon("babylon/webgpu.js", BABYLON._replace(supported=Supported((8, 0), 9)), "WebGPU")


def playcanvas_webgl() -> BrowserModule:
    return _module("playcanvas/webgl.js", PLAYCANVAS, PLAYCANVAS_FILES, "WebGL")


def playcanvas_webgpu() -> BrowserModule:
    return _module("playcanvas/webgpu.js", PLAYCANVAS, PLAYCANVAS_FILES, "WebGPU")


def phaser() -> BrowserModule:
    return _module("phaser/adapter.js", PHASER, {"phaser": "dist/phaser.esm.js"})


def luma_webgl() -> BrowserModule:
    return _luma("webgl", "WebGL")


def luma_webgpu() -> BrowserModule:
    return _luma("webgpu", "WebGPU")


def pyglet() -> type:
    _require("pyglet")
    from backends.adapters.pyglet import PygletTarget

    return PygletTarget


def raylib() -> type:
    _require("raylib")
    from backends.adapters.raylib import RaylibTarget, require_display

    require_display()
    return RaylibTarget


def vispy() -> type:
    _require("vispy")
    from backends.adapters.vispy import VispyTarget

    return VispyTarget


def pygfx() -> type:
    _require("pygfx")
    from backends.adapters.pygfx import PygfxTarget

    return PygfxTarget


def three_memory() -> BrowserModule:
    return _module("memory/three.js", THREE, _three_webgpu_files(), "info.memory")


def webgl_memory() -> BrowserModule:
    package = Wanted("webgl-memory", "GPUCONFORM_WEBGL_MEMORY")
    return _module("memory/webgl-memory.js", package, {"webgl-memory": "webgl-memory.js"})


def webgpu_memory() -> BrowserModule:
    package = Wanted("webgpu-memory", "GPUCONFORM_WEBGPU_MEMORY")
    return _module("memory/webgpu-memory.js", package, {"webgpu-memory": "dist/1.x/webgpu-memory.module.js"})


def wgpu_diagnostics() -> type:
    _require("wgpu")
    from backends.adapters.memory.wgpu_diagnostics import DiagnosticsTarget

    return DiagnosticsTarget


def _module(adapter: str, package: Wanted, files: dict[str, str], part: str = "") -> BrowserModule:
    found = find_package(package)
    imports = {name: found.file(file) for name, file in files.items()}
    return BrowserModule(
        HERE / adapter, HERE.parent, imports, f"{package.name} {found.version} {part}".strip()
    )


def _three_webgpu_files() -> dict[str, str]:
    """Until 0.171, the shading language was in the renderer's file."""
    renderer, language = "build/three.webgpu.js", "build/three.tsl.js"
    if not (find_package(THREE).directory / language).is_file():
        language = renderer
    return {"three": renderer, "three/webgpu": renderer, "three/tsl": language}


def _babylon(adapter: str, package: Wanted, part: str) -> BrowserModule:
    """The package is thousands of small modules, so it is built with esbuild."""
    found = find_package(package)
    return BrowserModule(
        HERE / adapter, HERE.parent, {BABYLON.name: found.directory}, f"Babylon.js {found.version} {part}"
    )


def _luma(api: str, part: str) -> BrowserModule:
    """Its packages lie side by side, and are built with esbuild."""
    core = find_package(LUMA)
    imports = {f"@luma.gl/{name}": core.directory.with_name(name) for name in ("core", "engine", api)}
    for name, directory in imports.items():
        if not directory.is_dir():
            raise NotInstalled(f"no {name} beside {core.directory}: run `npm install {name}`")
    if api == "webgl":
        # An alias hides the package's own exports, and it imports this one by name.
        imports["@luma.gl/webgl/constants"] = imports["@luma.gl/webgl"] / "dist/constants/index.js"
    return BrowserModule(HERE / f"luma/{api}.js", HERE.parent, imports, f"luma.gl {core.version} {part}")


def _require(library: str) -> None:
    if not find_spec(library):
        raise NotInstalled(f"no {library}: install gpuconform with its [{library}] extra")
