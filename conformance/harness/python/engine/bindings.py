"""What a target offers to the content and lifetime profiles on one API."""

import functools
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from conformance.files.spec import CAPABILITIES, KINDS, spelled
from conformance.harness.python.engine.bridge import BRIDGED_KINDS, CacheEngine
from conformance.harness.python.engine.gpu import EngineGpu
from conformance.messages.errors import CannotJudge

APIS = ("moderngl", "wgpu", "webgl", "webgpu")
IMAGE_KINDS = ("canvas", "bitmap", "image", "video-frame", "flip-images", "premultiply-images")
# By the start of a compressed format's name.
EXTENSIONS = {
    "moderngl": {
        "bc": "GL_EXT_texture_compression_s3tc",
        "etc2": "GL_ARB_ES3_compatibility",
        "astc": "GL_KHR_texture_compression_astc_ldr",
    },
    "wgpu": {family: f"texture-compression-{family}" for family in ("bc", "etc2", "astc")},
}
METHODS_OF_KINDS = {
    "redefinition": "redefine",
    "sampling-changes": "set_sampling",
    "loss": "restore",
    "while-lost": "restore",
}


class Offer(NamedTuple):
    make_engine: Callable[[Any], Any]
    gpu_of: Callable[[bool], EngineGpu]
    kinds: list[str]
    lacks: dict[str, str]


def has_engine(target: object, api: str) -> bool:
    return hasattr(target, f"{api}_engine") or (
        hasattr(target, "Texture") and hasattr(target, f"{api}_renderer")
    )


def offer_of(target: Any, api: str, handle: Any) -> Offer:
    """`handle` is any context or device of the driver that the engine will get."""
    gpu_of = partial(_gpu, api, getattr(target, "wgpu_device", None) if api == "wgpu" else None)
    declared = {name.strip().lower(): reason for name, reason in dict(getattr(target, "lacks", {})).items()}
    lacks = {name: reason for name, reason in declared.items() if name not in CAPABILITIES}
    if make_engine := getattr(target, f"{api}_engine", None):
        kinds = _declared_kinds(getattr(target, "kinds", ()), api)
    else:
        make_engine, kinds = (
            partial(CacheEngine, target, getattr(target, f"{api}_renderer")),
            [*BRIDGED_KINDS],
        )
        if "loss-recovery" in declared:
            lacks["loss"] = declared["loss-recovery"]
    out_of_reach = _out_of_reach(api, handle.features if api == "wgpu" else handle.extensions)
    lacks = {kind: out_of_reach[kind] for kind in kinds if kind in out_of_reach} | lacks
    offer = Offer(make_engine, gpu_of, [kind for kind in kinds if kind not in lacks], lacks)
    if hasattr(target, f"{api}_engine"):
        _check_methods(offer, f"{api}_engine")
    return offer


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
        for family, extension in EXTENSIONS[api].items()
        for kind in KINDS
        if kind.startswith(family) and extension not in extensions
    }


def _check_methods(offer: Offer, member: str) -> None:
    # A class that has them all needs no context.
    if isinstance(offer.make_engine, type) and not _missing_method(offer.make_engine, offer.kinds):
        return
    gpu = offer.gpu_of(False)
    gpu.open()
    engine = offer.make_engine(gpu.handle)
    missing = _missing_method(engine, offer.kinds)
    # The programs say what is wrong with `close`.
    with suppress(Exception):
        engine.close()
    del engine
    gpu.finish()
    if missing:
        raise CannotJudge(f"the engine that `{member}` makes has no {missing}")


def _missing_method(engine: object, kinds: list[str]) -> str | None:
    if not (hasattr(engine, "update") or hasattr(engine, "announce")):
        return "`update` or `announce`"
    needs = dict.fromkeys(("create", "draw", "dispose", "close"), "every engine") | {
        method: f"the kind `{kind}`" for kind, method in METHODS_OF_KINDS.items() if kind in kinds
    }
    return next(
        (f"`{name}`, which {user} needs" for name, user in needs.items() if not hasattr(engine, name)), None
    )


@functools.cache
def _gpu(api: str, own_device: Callable[[], Any] | None, is_for_losses: bool) -> EngineGpu:
    """Apart from those of the other profiles, whose read-backs expect GL's default state."""
    if api == "wgpu":
        from conformance.harness.python.engine.wgpu_gpu import EngineDevice

        return EngineDevice(own_device)
    from conformance.harness.python.engine.gl_gpu import EngineContext

    return EngineContext()
