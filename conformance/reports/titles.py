"""A cause's title: what goes wrong, to what, and after which events.

A reproducer has been shrunk, so whatever is left in its steps is needed, and is worth a word.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from conformance.causes.topics import Topic, topic_of
from conformance.causes.traits import ACTIONS
from conformance.files.programs import JsonObject
from conformance.files.report import Cause, Failure
from refmodel.core.observations import COUNTER_NAMES

MOST_EVENTS, MOST_STEPS = 3, 40
WHILE_LOST = " while the context is lost"
MESSAGE_LENGTH = 60
NOUNS = {"buffer": "buffer", "target": "render target", "mesh": "mesh"}
DIMENSIONS = {"array": "array", "cube": "cube", "3d": "3D"}
QUALITIES = {"flipY": "flipped", "premultiply": "premultiplied", "translucent": "translucent"}
SOURCES = {
    "view": "a part of an array",
    "canvas": "a canvas",
    "bitmap": "an ImageBitmap",
    "image": "an image",
    "video-frame": "a VideoFrame",
}
SIZE_KEYS = ("width", "height", "layers", "length", "columns", "rows")
EVENTS = {
    "paint": "an unannounced edit",
    "set": "an unannounced change of the source",
    "sampling": "a change of sampling",
    "prepare": "preparing it",
    "copy": "a copy",
    "readBack": "a read-back",
    "dispose": "a disposal",
    "restore": "a loss and a restore",
    "idle": "idle frames",
    "install": "installing the counters",
    "shared": "a change of the shared colour",
    "material": "a change of a material",
    "host": "a repaint",
}
OCCASIONS = {
    "define": "when {} is defined",
    "update": "when {} is updated",
    "draw": "when {} is drawn",
    "prepare": "when {} is prepared",
    "sampling": "when the sampling of {} is changed",
    "copy": "in a copy into {}",
    "readBack": "when {} is read back",
    "dispose": "when {} is disposed of",
    "lose": "when the context of {} is lost",
    "restore": "when the context of {} is restored",
    "repeat": "in repeated cycles of {}",
    "close": "when an engine with {} is closed",
}


def titles(causes: Sequence[Cause]) -> list[str]:
    """No two are the same: those that would be get further details, until they differ."""
    details = [list(_details(cause, number)) for number, cause in enumerate(causes, 1)]
    chosen: list[list[str]] = [[] for _ in causes]
    plain = [title(cause.failure) for cause in causes]
    for column in zip(*details, strict=True):
        so_far = [(each, *own) for each, own in zip(plain, chosen, strict=True)]
        for key, detail, own in zip(so_far, column, chosen, strict=True):
            if any(other == key and theirs != detail for other, theirs in zip(so_far, column, strict=True)):
                own.append(detail)
    return [f"{each} ({'; '.join(own)})" if own else each for each, own in zip(plain, chosen, strict=True)]


def title(failure: Failure) -> str:
    steps = list(_unrolled(failure.program["steps"]))
    if not steps:
        return _effect(failure)
    events = [] if _action(steps[-1]) == "repeat" else _events(steps[-MOST_STEPS:-1])
    after = f" after {', then '.join(events[-MOST_EVENTS:])}" if events else ""
    if _action(steps[-1]) != "lose" and _is_lost(steps):
        after = after.replace(WHILE_LOST, "") + WHILE_LOST
    return f"{_effect(failure)} {_occasion(failure, steps)}{after}"


def checked(failure: Failure) -> str:
    """What the expected and actual values are of."""
    field = failure.field
    is_counter = failure.program["profile"] == "counters" and field in COUNTER_NAMES
    return f"added to {COUNTER_NAMES[field]}" if is_counter else field


def _details(cause: Cause, number: int) -> Iterator[str]:
    yield f"on {cause.failure.api}"
    yield cause.clauses[0]
    yield "; ".join(cause.failure.least or ()) or "at any size"
    yield f"{cause.failure.actual:.{MESSAGE_LENGTH}}"
    yield f"case {number}"


def _effect(failure: Failure) -> str:
    topic = topic_of(failure.field)
    if topic is Topic.OTHER:
        return f"the wrong {checked(failure).removeprefix('added to ')} is reported"
    if topic is Topic.PICTURE and any(each.get("op") == "readBack" for each in failure.program["steps"][-1:]):
        return "the wrong data is returned"
    if topic is Topic.ERROR and failure.actual == "null":
        return "a due error is not raised"
    return str(topic.value)


def _unrolled(steps: object) -> Iterator[JsonObject]:
    """A stored report may hold anything as its steps."""
    for step in steps if isinstance(steps, list) else ():
        if isinstance(step, dict):
            yield from _unrolled(step.get("steps"))
            yield step


def _occasion(failure: Failure, steps: Sequence[JsonObject]) -> str:
    last = steps[-1]
    if "call" in last:
        return f"in a call of {last['call']!s:.40}"
    if failure.program["profile"] == "frame":
        is_first = sum(each.get("op") == "frame" for each in steps) <= 1
        return "in a first frame" if is_first else "in a later frame"
    subject, action = _subject(steps), _action(last)
    if action == "draw" and topic_of(failure.field) not in (Topic.ERROR, Topic.CRASH):
        return f"for {subject}"
    if action == "define" and _earlier_definition(steps):
        return f"when {subject} is made by {_event(steps)}"
    if action == "update" and _is_partial(last):
        return f"when a part of {subject} is updated"
    return OCCASIONS.get(action, "for {}").format(subject)


def _subject(steps: Sequence[JsonObject]) -> str:
    definitions = [each for each in steps if _action(each) == "define"]
    if not definitions:
        return "an empty scene"
    name = steps[-1].get("through") or _name(steps[-1])
    own = [each for each in definitions if _name(each) == name] or definitions
    described = _described(own[-1])
    count = len({_name(each) for each in definitions})
    # A format such as r8unorm is spelt out.
    article = "an" if re.match(r"[aeio]|r[g\d]", described) else "a"
    return f"{article} {described}" + (f" among {count} resources" if count > 1 else "")


def _described(step: JsonObject) -> str:
    members = _members(step)
    words = [word for key, word in QUALITIES.items() if members.get(key)]
    words += [f"{members[key]!s:.24}" for key in ("format", "element") if key in members]
    if step.get("op") == "buffer":
        words.append(f"{members.get('role')!s:.12}")
    if dimension := DIMENSIONS.get(str(members.get("dimension"))):
        words.append(dimension)
    words.append(NOUNS.get(str(step.get("op")), "texture"))
    if source := SOURCES.get(str(members.get("source"))):
        words.append(f"from {source}")
    if features := list(_features(members)):
        words.append(f"with {' and '.join(features)}")
    return " ".join(words)


def _features(members: JsonObject) -> Iterator[str]:
    if mipmaps := members.get("mipmaps"):
        yield f"{mipmaps:.12} mip levels" if isinstance(mipmaps, str) else "mip levels"
    if "sourceOf" in members:
        yield "a shared source"
    if members.get("data", 1) is None:
        yield "no data"
    if members.get("depth") is True:
        yield "a depth buffer"
    if "samples" in members:
        yield "multisampling"
    if members.get("instances"):
        yield "instances"
    if "sampling" in members:
        yield "other sampling"


def _events(steps: Sequence[JsonObject]) -> list[str]:
    """In order, and each only once."""
    events = Counter[str]()
    for count in range(1, len(steps) + 1):
        so_far = steps[:count]
        if event := _event(so_far):
            events[event + WHILE_LOST if _is_lost(so_far) else event] += 1
    if any(each.endswith(WHILE_LOST) for each in events):
        del events[EVENTS["restore"]]
    return [event if times == 1 else f"{event} ({times} times)" for event, times in events.items()]


def _event(steps: Sequence[JsonObject]) -> str | None:
    """What the last step does, if that is more than to draw or to define something new."""
    step = steps[-1]
    if step.get("op") == "attribute":
        return f"a change of its {step.get('of', 'colors')!s:.12}".replace("colors", "colours")
    if _action(step) == "update":
        if step.get("announced") is False:
            return EVENTS["paint"]
        update = "a partial update" if _is_partial(step) else "an update"
        return f"{update} of a mip level" if step.get("level") else update
    if _action(step) == "define" and (earlier := _earlier_definition(steps)):
        old, new = _members(earlier), _members(step)
        changed = [key for key in (*SIZE_KEYS, "format", "source") if old.get(key) != new.get(key)]
        aspects = dict.fromkeys("size" if key in SIZE_KEYS else key for key in changed)
        return f"a change of {' and '.join(aspects)}" if aspects else "a redefinition"
    return EVENTS.get(str(step.get("op")))


def _earlier_definition(steps: Sequence[JsonObject]) -> JsonObject | None:
    for step in reversed(steps[:-1]):
        if _name(step) == _name(steps[-1]) and _action(step) in ("define", "dispose"):
            return step if _action(step) == "define" else None
    return None


def _members(step: JsonObject) -> JsonObject:
    source = step.get("source")
    return source if isinstance(source, dict) else step


def _action(step: JsonObject) -> str:
    return ACTIONS.get(op := str(step.get("op")), op)


def _name(step: JsonObject) -> str:
    return str(step.get("texture") or step.get("name"))


def _is_partial(step: JsonObject) -> bool:
    return "region" in step or "offset" in step


def _is_lost(steps: Sequence[JsonObject]) -> bool:
    events = [action for action in map(_action, steps) if action in ("lose", "restore")]
    return events[-1:] == ["lose"]
