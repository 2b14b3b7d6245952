"""Names the members of an adapter that are wrong or missing, before any program runs."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from conformance.harness.python.profiles.engine.kit import uses_the_kit

EVERY_PART = ("create", "dispose")
# What each type of resource needs, and what else it may have.
PARTS = {
    "texture": (EVERY_PART, ("draw", "update", "announce", "redefine", "set_sampling", "copy", "read")),
    "buffer": ((*EVERY_PART, "draw"), ("update", "announce", "redefine", "read")),
    "target": (EVERY_PART, ("fill", "draw", "redefine", "copy", "read")),
    "mesh": ((*EVERY_PART, "update"), ("redefine",)),
}
METHODS_OF_KINDS = {
    "redefinition": "redefine",
    "sampling-changes": "set_sampling",
    "loss": "restore",
    "while-lost": "restore",
}
PARTS_OF_KINDS = {f"{role}-buffers": "buffer" for role in ("vertex", "index", "uniform", "storage")} | {
    "render-targets": "target",
    "render-layers": "target",
    "meshes": "mesh",
}
TRANSFERS = {
    **{f"{part}-copies": (part, "copy") for part in ("texture", "target")},
    **{f"{part}-reads": (part, "read") for part in ("texture", "target", "buffer")},
}
LIKENESS_OF_A_MISSPELLING = 0.85


def can_draw(engine: object) -> bool:
    return hasattr(getattr(engine, "texture") if uses_the_kit(engine) else engine, "draw")  # noqa: B009


def wrong_members(engine: object, kinds: Sequence[str]) -> Iterator[str]:
    """Each follows "the engine has"."""
    is_kit = uses_the_kit(engine)
    if is_kit:
        yield from _wrong_parts(engine, kinds)
    else:
        yield from _missing(engine, "", EVERY_PART, is_changeable=True)
    if not (hasattr(engine, "show") or can_draw(engine)):
        yield f"no `show`, and no `{'texture.' if is_kit else ''}draw`; every engine needs one of them"
    yield from _missing(engine, "", ["close"], is_changeable=False)
    for kind, method in METHODS_OF_KINDS.items():
        owners, path = [engine], ""
        if is_kit and method != "restore":
            owners, path = [getattr(engine, name, None) for name in PARTS], "texture."
        if kind in kinds and not any(hasattr(owner, method) for owner in owners):
            yield f"no `{path}{method}`, which the kind `{kind}` needs"
    for kind, (part, method) in TRANSFERS.items():
        if kind in kinds and not hasattr(getattr(engine, part, None) if is_kit else engine, method):
            yield f"no `{f'{part}.' if is_kit else ''}{method}`, which the kind `{kind}` needs"


def misspellings(owner: object, known: Iterable[str], path: str = "") -> Iterator[str]:
    """A class may have other members too, so only one that is much like a missing one is wrong."""
    names = list(known)
    missing = {name.replace("_", ""): name for name in names if not hasattr(owner, name)}
    for typed in (each for each in dir(owner) if each not in names and not each.startswith("_")):
        for close in get_close_matches(typed.lower().replace("_", ""), missing, 1, LIKENESS_OF_A_MISSPELLING):
            yield f"`{path}{typed}`; did you mean `{missing[close]}`?"


def _wrong_parts(adapter: object, kinds: Sequence[str]) -> Iterator[str]:
    for name, (needed, optional) in PARTS.items():
        if part := getattr(adapter, name, None):
            yield from misspellings(part, (*needed, *optional), f"{name}.")
            yield from _missing(part, f"{name}.", needed, is_changeable="update" in optional)
            if name == "target" and "render-targets" in kinds:
                yield from _missing(part, "target.", ["fill", "draw"], is_changeable=False)
        elif kind := next((each for each in kinds if PARTS_OF_KINDS.get(each) == name), None):
            yield f"no `{name}`, which the kind `{kind}` needs"


def _missing(owner: object, path: str, methods: Iterable[str], *, is_changeable: bool) -> Iterator[str]:
    if is_changeable and not (hasattr(owner, "update") or hasattr(owner, "announce")):
        yield f"no `{path}update` or `{path}announce`"
    yield from (
        f"no `{path}{name}`, which every engine needs" for name in methods if not hasattr(owner, name)
    )
