"""What a target offers to the content and lifetime profiles on one API."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from conformance.files.spec import APIS, CAPABILITIES, KINDS, spelled
from conformance.harness.python.engine.bridge import BRIDGED_KINDS
from conformance.harness.python.engine.gpu import EngineGpu
from conformance.harness.python.engine.members import wrong_members
from conformance.harness.python.runners import engine_gpus, engine_maker
from conformance.messages.errors import CannotJudge

IMAGE_KINDS = ("canvas", "bitmap", "image", "video-frame", "flip-images", "premultiply-images")
# By the start of a compressed format's name.
GL_EXTENSIONS = {
    "bc": "GL_EXT_texture_compression_s3tc",
    "etc2": "GL_ARB_ES3_compatibility",
    "astc": "GL_KHR_texture_compression_astc_ldr",
}
WGPU_FEATURES = {family: f"texture-compression-{family}" for family in GL_EXTENSIONS}
ON_WGPU_OPENGL = {"array": "wgpu's OpenGL backend guesses a texture's dimension from its number of layers"}
OWN_CONTEXT_LACKS = dict.fromkeys(
    ("loss", "while-lost"), "the harness cannot lose a context that the engine opened"
)


class Offer(NamedTuple):
    make_engine: Callable[[Any], Any]
    gpu_of: Callable[[bool], EngineGpu]
    kinds: list[str]
    lacks: dict[str, str]
    limits: object
    """As the target declares them. The judge checks their form."""


def has_engine(target: object, api: str) -> bool:
    return hasattr(target, f"{api}_engine") or (
        hasattr(target, "Texture") and hasattr(target, f"{api}_renderer")
    )


def offer_of(target: Any, api: str, handle: Any) -> Offer:
    """`handle` is any context or device of the driver that the engine will get."""
    declared = {name.strip().lower(): reason for name, reason in dict(getattr(target, "lacks", {})).items()}
    foreign = {name for name, each in CAPABILITIES.items() if each.profile != "content"}
    lacks = {name: reason for name, reason in declared.items() if name not in foreign}
    if hasattr(target, f"{api}_engine"):
        kinds = _declared_kinds(getattr(target, "kinds", ()), api)
    else:
        kinds = [*BRIDGED_KINDS]
        if "loss-recovery" in declared:
            lacks["loss"] = declared["loss-recovery"]
    out_of_reach = _out_of_reach(api, handle.features if api == "wgpu" else handle.extensions)
    if api == "wgpu" and handle.adapter.info["backend_type"] == "OpenGL":
        out_of_reach |= ON_WGPU_OPENGL
    lacks = {kind: out_of_reach[kind] for kind in kinds if kind in out_of_reach} | lacks
    lacks = (OWN_CONTEXT_LACKS if api == "opengl" else {}) | lacks
    offer = Offer(
        engine_maker(target, api),
        engine_gpus(target, api),
        [kind for kind in kinds if kind not in lacks],
        lacks,
        getattr(target, "limits", {}),
    )
    if hasattr(target, f"{api}_engine"):
        _check_methods(offer, f"{api}_engine")
    return offer


def longest_side(api: str, handle: Any) -> int:
    if api == "wgpu":
        return int(handle.limits["max-texture-dimension-2d"])
    return int(handle.info["GL_MAX_TEXTURE_SIZE"] if api == "moderngl" else handle.longest_side)


def _declared_kinds(kinds: object, api: str) -> list[str]:
    if isinstance(kinds, Mapping):
        kinds = {spelled(str(name), APIS, "API in `kinds`"): each for name, each in kinds.items()}.get(
            api, ()
        )
    if isinstance(kinds, str) or not isinstance(kinds, Iterable):
        raise CannotJudge(f"`kinds` must be a list of names, or such a list for each API, not {kinds!r:.80}")
    named = {spelled(str(name), KINDS, "kind") for name in kinds}
    return [kind for kind in KINDS if kind in named]


def _out_of_reach(api: str, extensions: set[str]) -> dict[str, str]:
    return dict.fromkeys(IMAGE_KINDS, "Python's GPU libraries take no image-like sources") | {
        kind: f"the driver lacks {extension}"
        for family, extension in (WGPU_FEATURES if api == "wgpu" else GL_EXTENSIONS).items()
        for kind in KINDS
        if kind.startswith(family) and extension not in extensions
    }


def _check_methods(offer: Offer, member: str) -> None:
    # A class that has them all needs no context.
    if isinstance(offer.make_engine, type) and not any(wrong_members(offer.make_engine, offer.kinds)):
        return
    gpu = offer.gpu_of(False)
    gpu.open()
    engine = offer.make_engine(gpu.handle)
    wrong = list(wrong_members(engine, offer.kinds))
    # The programs say what is wrong with `close`.
    with suppress(Exception):
        engine.close()
    del engine
    gpu.finish()
    gpu.discard()
    if wrong:
        raise CannotJudge("\n".join(f"the engine that `{member}` makes has {each}" for each in wrong))
