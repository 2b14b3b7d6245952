"""A step's traits: its own facts, and those of what came before it and may bear on it.

Known failures store traits, so a later release may add to them, but must not rename one.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import Any

from conformance.causes.facts import facts_of, facts_of_call
from conformance.files.programs import Program
from refmodel.resources.textures import IMAGE_SOURCES

Traits = frozenset[str]
Step = Mapping[str, Any]

# The profiles' operations under common names, so that one fault has like traits in all of them.
ACTIONS = {
    **dict.fromkeys(("create", "assign", "texture", "buffer", "target", "mesh"), "define"),
    **dict.fromkeys(("mark", "update", "write", "edit", "attribute"), "update"),
    **dict.fromkeys(("use", "draw", "frame", "show"), "draw"),
}
READS = ("draw", "prepare")
# They are about all that the program has done.
SUMMARIES = ("repeat", "collect", "close")
FAR_REACHING = (".sourceOf", ".reader", ".through")
COUNTS = (1, 2, 4, 16, 60)
KEY_FAMILIES = {
    **dict.fromkeys(("width", "height", "layers", "length"), "size"),
    **dict.fromkeys(("filter", "minFilter", "wrap", "anisotropy"), "sampling"),
}
EMPTY = frozenset({"bytes=0", "is.area=0", "update.region.area=0", "after update.region.area=0"})
CORNER_CASES = EMPTY | {
    *("writes nothing", "no overload", "coerced", "unbound", "borrowed"),
    *("source.detached", "source.$=hostile", "after dispose"),
}
"""What a working program seldom does."""
OF_AN_IMAGE = frozenset(f"is.source={each}" for each in IMAGE_SOURCES)


def subject_of(step: Step) -> str:
    """The texture or resource that the step is about. A scene or a context is one subject."""
    return str(step.get("texture") or step.get("name") or "")


def names_in(step: Step) -> set[str]:
    """The resources that a step is about, which for a frame are all that it shows."""
    if step.get("op") != "show":
        return {step["name"]} if "name" in step else set()
    layers = step.get("layers", ())
    sprites = [*step.get("sprites", ()), *(each for layer in layers for each in layer.get("sprites", ()))]
    return {each["name"] for each in (*sprites, *layers)}


def traits_of(program: Program) -> Iterator[Traits]:
    """For each step in turn."""
    past = _Past()
    for step in program["steps"]:
        yield past.follow(step)


def last_traits(program: Program) -> Traits:
    return deque(traits_of(program), maxlen=1).pop()


class _Subject:
    def __init__(self) -> None:
        self.description: dict[str, Any] = {}
        self.described: set[str] = set()
        self.earlier: set[str] = set()
        self.unread: dict[int, set[str]] = {}
        """By reader, what has happened since it last read the subject."""
        self.counts: Counter[str] = Counter()

    def note(self, facts: set[str], *, is_change: bool) -> None:
        self.earlier.update(f"after {fact}" for fact in facts)
        for unread in self.unread.values() if is_change else ():
            unread.update(["changed twice" if "changed" in unread else "changed"])
            unread.update(f"undrawn {fact}" for fact in facts)


class _Past:
    def __init__(self) -> None:
        self.subjects: defaultdict[str, _Subject] = defaultdict(_Subject)
        self.anywhere: set[str] = set()
        self.counts: Counter[str] = Counter()

    def follow(self, step: Step) -> Traits:
        if "call" in step:
            return frozenset((*facts_of_call(step), *self.anywhere))
        action, subject = ACTIONS.get(step["op"]) or str(step["op"]), self.subjects[subject_of(step)]
        own = set(self._own_facts(action, step, subject))
        traits = {f"op={action}", *own, *self.anywhere}
        subjects = [self.subjects[name] for name in names_in(step)] if step["op"] == "show" else [subject]
        for each in self.subjects.values() if action in SUMMARIES else subjects:
            traits |= each.described | each.earlier
        for each in subjects if action in READS else ():
            reader = step.get("reader", 0)
            traits |= each.unread.get(reader, {"first draw"}) or {"unchanged"}
            each.unread[reader] = set()
        for each in self.subjects.values() if action in ("lose", "restore") else subjects:
            each.note(own, is_change=action not in READS)
        for each in subjects:
            each.earlier.update(_count(each.counts, action, step, "after over {} {}"))
        self.anywhere.update(_count(self.counts, action, step, "over {} {} in all"))
        self.anywhere.update(f"some {fact}" for fact in own if fact == action or fact.endswith(FAR_REACHING))
        return frozenset(traits)

    def _own_facts(self, action: str, step: Step, subject: _Subject) -> Iterator[str]:
        members = {
            key: value for key, value in step.items() if key not in ("op", "texture", "name", "as", "read")
        }
        if action == "repeat":
            members.pop("brief", None)
            for each in [*members.pop("steps")] * 2:
                self.follow(each)
        elif action == "scene":
            subject.described, members = set(_scene_facts(step)), {}
        elif action in ("define", "set"):
            yield from self._describe(step, members, subject)
            members = {key: members[key] for key in members.keys() & {"sourceOf"}}
        elif step["op"] == "show":
            members = _frame_facts(step)
        elif step["op"] == "attribute":
            members = {"of": step.get("of", "colors"), "offset": step.get("first", 0)}
        elif "buffer" in members:
            members["buffer"] = members["buffer"].rpartition(".")[2]
        yield from facts_of(action, members)
        if action == "update" and not members.keys() & {"region", "offset"}:
            yield "update.whole"

    def _describe(self, step: Step, members: Step, subject: _Subject) -> Iterator[str]:
        old = subject.description
        if step["op"] == "set":
            new = {key: value for key, value in (old | step["fields"]).items() if value is not None}
        elif step["op"] in ("create", "assign"):
            new = step["source"] if "source" in step else self.subjects[step["sourceOf"]].description
        else:
            new = {"type": step["op"], "data": 1, **members}
        described = {*facts_of("is", new), "is.data" if new.get("data") is not None else "no data"}
        color_space = new.get("colorSpace", "srgb" if new.get("role") == "color" else "linear")
        if color_space == "srgb" or "srgb" in str(new.get("format")):
            described.add("sRGB")
        subject.earlier |= {f"was {fact}" for fact in subject.described - described}
        subject.description, subject.described = new, described
        if old:
            yield "redefinition"
        for key in (old.keys() | new.keys()) - {"data"} if old else ():
            before, after, name = old.get(key), new.get(key), KEY_FAMILIES.get(key, key)
            if before != after:
                yield from (f"other {name}", f"other {key}")
                if type(before) is int and type(after) is int:
                    yield f"{'larger' if after > before else 'smaller'} {name}"


def _count(counts: Counter[str], action: str, step: Step, form: str) -> Iterator[str]:
    before = counts[action]
    counts[action] += step.get("times", 1)
    return (form.format(least, action) for least in COUNTS if before <= least < counts[action])


def _frame_facts(step: Step) -> dict[str, Any]:
    """Without the places of its sprites, which are as good as arbitrary."""
    layers = step.get("layers", ())
    sprites = [*step.get("sprites", ()), *(each for layer in layers for each in layer.get("sprites", ()))]
    facts: dict[str, Any] = {"sprites": sum(each.get("times", 1) for each in sprites)}
    for key in ("magnify", "minify", "tiles", "style"):
        if values := sorted({str(each[key]) for each in sprites if key in each}):
            facts[key] = values
    return facts | ({"layers": len(layers)} if layers else {})


def _scene_facts(step: Step) -> Iterator[str]:
    """Without the names of meshes and materials."""
    materials = list(step.get("materials", {}).values())
    maps = [each["map"].rpartition(".")[2].rstrip("2") for each in materials if each.get("map")]
    scene = {
        "meshes": list(step["meshes"].values()),
        "passes": len(step.get("passes", [[]])),
        "dynamic": bool(step.get("dynamic")),
        "joinsSharedGroup": any(each.get("joinsSharedGroup") for each in materials),
        **Counter(maps),
    }
    return facts_of("scene", scene)
