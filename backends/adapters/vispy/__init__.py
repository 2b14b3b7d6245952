"""vispy's gloo and visuals, on a headless EGL canvas of its own."""

import os

# Mesa's default EGL display needs a window system.
os.environ.setdefault("EGL_PLATFORM", "surfaceless")
os.environ.setdefault("PYOPENGL_PLATFORM", "egl")

import vispy

from backends.adapters.vispy.engine import VispyEngine
from backends.adapters.vispy.parts import INTERNAL_FORMATS

NO_HALF_FLOATS = "gloo has half-float storage, but takes no half-float data"
NO_MIPS = "gloo's textures have one level"


class VispyTarget:
    name = f"vispy {vispy.__version__}"
    opengl_engine = VispyEngine
    kinds = (
        *(name for name in INTERNAL_FORMATS if name != "rgba8unorm"),
        *("cube", "3d", "wrap-per-axis", "sampling-changes", "views", "shared-sources", "late-data"),
        *("vertex-buffers", "index-buffers", "render-targets", "redefinition"),
        *("float-targets", "depth-targets", "target-reads", "collectable"),
        *("translucent-sprites", "scaled-sprites", "tiled-sprites", "meshes", "instances", "render-layers"),
    )
    lacks = {  # noqa: RUF012
        "r16float": NO_HALF_FLOATS,
        "rgba16float": NO_HALF_FLOATS,
        "byte-colors": "a MeshVisual takes colours from 0 to 1",
        "supplied-mips": NO_MIPS,
        "generated-mips": NO_MIPS,
        "storage-buffers": "gloo has only vertex and index buffers",
        "multisampled-targets": "gloo's textures and render buffers have one sample",
        **dict.fromkeys(("texture-copies", "target-copies"), "gloo has no command that copies on the GPU"),
        **dict.fromkeys(("texture-reads", "buffer-reads"), "gloo reads back only frame buffers"),
    }
