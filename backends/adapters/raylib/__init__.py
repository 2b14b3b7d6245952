"""raylib, a C library that calls GL itself, in a hidden window of its own."""

import raylib as rl

from backends.adapters.raylib.engine import RaylibEngine
from backends.adapters.raylib.textures import FORMATS
from conformance.adapter import NotInstalled

NO_DISPLAY = (
    "raylib cannot open a window without a display: set DISPLAY, or install Xvfb and put"
    " `xvfb-run -a -s -noreset` before the command"
)
NO_SHADER_BUFFERS = "raylib is built for OpenGL 3.3, without the shader buffers that it could read back"


class RaylibTarget:
    name = f"raylib {rl.__version__}"
    opengl_engine = RaylibEngine
    kinds = (
        *(name for name in FORMATS if name != "rgba8unorm"),
        *("wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"),
        *("views", "shared-sources", "late-data", "render-targets", "float-targets", "depth-targets"),
        *("target-copies", "texture-reads", "target-reads", "collectable"),
        *("translucent-sprites", "scaled-sprites", "tiled-sprites", "meshes", "byte-colors", "render-layers"),
    )
    lacks = {  # noqa: RUF012
        "rg8unorm": "raylib's format of two channels is grey and alpha",
        "redefinition": "a raylib texture keeps the size and format that it was loaded with",
        "instances": "raylib's default shader takes no instances",
        **dict.fromkeys(("storage-buffers", "buffer-reads"), NO_SHADER_BUFFERS),
        "multisampled-targets": "raylib multisamples only its window",
        "texture-copies": "raylib copies on the GPU only between framebuffers",
    }


def require_display() -> None:
    """`InitWindow` has no result to say that it found none."""
    if not rl.glfwInit():
        raise NotInstalled(NO_DISPLAY)
    rl.glfwTerminate()
