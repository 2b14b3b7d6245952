"""What a target offers to an engine's profiles on one API."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance.adapter import Engine
from conformance.files.spec import APIS, CAPABILITIES, ENGINE_PROFILES, KINDS, spelled
from conformance.harness.python.gpu.interface import ENGINE_SLOT, Driver
from conformance.harness.python.profiles.engine.bridge import BRIDGED_KINDS
from conformance.harness.python.profiles.engine.members import can_draw, wrong_members
from conformance.harness.python.runners import engine_maker, gpus_of
from conformance.messages.errors import CannotJudge

IMAGE_KINDS = ("canvas", "bitmap", "image", "video-frame", "flip-images", "premultiply-images")
# By the start of a compressed format's name.
GL_EXTENSIONS = {
    "bc": "GL_EXT_texture_compression_s3tc",
    "etc2": "GL_ARB_ES3_compatibility",
    "astc": "GL_KHR_texture_compression_astc_ldr",
}
STORAGE_BUFFERS = "GL_ARB_shader_storage_buffer_object"
WGPU_FEATURES = {family: f"texture-compression-{family}" for family in GL_EXTENSIONS}
ON_WGPU_OPENGL = {"array": "wgpu's OpenGL backend guesses a texture's dimension from its number of layers"}
OWN_CONTEXT_LACKS = dict.fromkeys(
    ("loss", "while-lost", "drawing-while-lost"), "the harness cannot lose a context that the engine opened"
)


class Offer(NamedTuple):
    kinds: list[str]
    lacks: dict[str, str]
    profiles: Sequence[str] = ("content", "lifetime")
    styles: Sequence[str] = ()


def has_engine(target: object, api: str) -> bool:
    return hasattr(target, f"{api}_engine") or (
        hasattr(target, "Texture") and hasattr(target, f"{api}_renderer")
    )


def offer_of(target: object, api: str, driver: Driver) -> Offer:
    declared = {name.strip().lower(): reason for name, reason in dict(getattr(target, "lacks", {})).items()}
    foreign = {name for name, each in CAPABILITIES.items() if each.profile not in ENGINE_PROFILES}
    lacks = {name: reason for name, reason in declared.items() if name not in foreign}
    if hasattr(target, f"{api}_engine"):
        kinds = _declared_kinds(getattr(target, "kinds", ()), api)
    else:
        kinds = [*BRIDGED_KINDS]
        if "loss-recovery" in declared:
            lacks["loss"] = declared["loss-recovery"]
    out_of_reach = _out_of_reach(api, driver.features)
    if api != "wgpu" and STORAGE_BUFFERS not in driver.features:
        out_of_reach["storage-buffers"] = f"the driver lacks {STORAGE_BUFFERS}"
    if driver.is_wgpu_on_opengl:
        out_of_reach |= ON_WGPU_OPENGL
    lacks = {kind: out_of_reach[kind] for kind in kinds if kind in out_of_reach} | lacks
    lacks = (OWN_CONTEXT_LACKS if api == "opengl" else {}) | lacks
    offer = Offer([kind for kind in kinds if kind not in lacks], lacks)
    return _with_members(target, api, offer) if hasattr(target, f"{api}_engine") else offer


def driver_of(target: object, api: str) -> Driver:
    gpu = gpus_of(target, api)(0)
    gpu.activate()
    # Only an engine can open a context of its own to ask.
    engine = engine_maker(target, api)(None) if api == "opengl" else None
    driver = gpu.driver
    if engine:
        _close(engine)
    return driver


def _declared_kinds(kinds: object, api: str) -> list[str]:
    if isinstance(kinds, Mapping):
        kinds = {spelled(str(name), APIS, "API in `kinds`"): each for name, each in kinds.items()}.get(
            api, ()
        )
    if isinstance(kinds, str) or not isinstance(kinds, Iterable):
        raise CannotJudge(f"`kinds` must be a list of names, or such a list for each API, not {kinds!r:.80}")
    named = {spelled(str(name), KINDS, "kind") for name in kinds}
    return [kind for kind in KINDS if kind in named]


def _out_of_reach(api: str, extensions: Collection[str]) -> dict[str, str]:
    return dict.fromkeys(IMAGE_KINDS, "Python's GPU libraries take no image-like sources") | {
        kind: f"the driver lacks {extension}"
        for family, extension in (WGPU_FEATURES if api == "wgpu" else GL_EXTENSIONS).items()
        for kind in KINDS
        if kind.startswith(family) and extension not in extensions
    }


def _with_members(target: object, api: str, offer: Offer) -> Offer:
    make_engine, gpu = engine_maker(target, api), gpus_of(target, api)(ENGINE_SLOT)
    # A class that has them all needs no context.
    if isinstance(make_engine, type) and not any(wrong_members(make_engine, offer.kinds)):
        return _with_profiles(make_engine, offer)
    gpu.open()
    engine = make_engine(gpu.handle)
    wrong, offer = list(wrong_members(engine, offer.kinds)), _with_profiles(engine, offer)
    _close(engine)
    del engine
    gpu.finish()
    gpu.discard()
    if wrong:
        raise CannotJudge("\n".join(f"the engine that `{api}_engine` makes has {each}" for each in wrong))
    return offer


def _with_profiles(engine: object, offer: Offer) -> Offer:
    has = {"content": can_draw(engine), "lifetime": True, "picture": hasattr(engine, "show")}
    return offer._replace(profiles=list(filter(has.get, has)), styles=getattr(engine, "styles", ()))


def _close(engine: Engine) -> None:
    """The programs say what is wrong with `close`."""
    with suppress(Exception):
        engine.close()
