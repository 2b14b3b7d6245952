"""pyglet's sprites and batches, in a headless window of its own."""

import pyglet

pyglet.options.headless = True
# Or every window would share its objects with one that is never closed.
pyglet.options.shadow_window = False

from backends.adapters.pyglet.engine import PygletEngine  # noqa: E402


class PygletTarget:
    name = f"pyglet {pyglet.version}"
    opengl_engine = PygletEngine
    kinds = (
        *("wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"),
        *("views", "shared-sources", "late-data", "collectable"),
        *("translucent-sprites", "scaled-sprites", "tiled-sprites", "meshes", "byte-colors", "render-layers"),
    )
    lacks = {  # noqa: RUF012
        "redefinition": "a pyglet texture keeps the size that it was created with",
        "instances": "none of pyglet's stock shaders takes instances",
    }
