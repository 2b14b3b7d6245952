"""What can be said of one step by itself, as short texts such as `source.mipmaps` or `region.x>0`."""

from collections.abc import Iterator, Mapping
from math import log2

from refmodel import count_call
from refmodel.core.arguments import Memory
from refmodel.core.encodings import ENCODINGS
from refmodel.core.formats import NAMED_FORMATS
from refmodel.core.overloads import bind

# What these hold is an arbitrary name.
NAMING_KEYS = frozenset(
    {"texture", "name", "as", "since", "sourceOf", "through", "copyOf", "colors", "material"}
)
THRESHOLDS = (0, 1, 2, 16, 255, 4096, 65535, 2**31 - 1)
CALL_FAMILIES = {
    "buffer": ("bufferData", "bufferSubData", "writeBuffer"),
    "compressed": ("compressed",),
    "3D": ("3D",),
    "2D": ("2D",),
    "sub": ("Sub",),
    "image": ("texImage", "TexImage"),
}


def facts_of(path: str, value: object) -> Iterator[str]:
    """A fact is left out of a step's short form where it has its default, so presence says much."""
    if value is None or value is False:
        yield f"{path}={'null' if value is None else 'false'}"
        return
    if path:
        yield path
    if isinstance(value, Mapping):
        yield from _of_object(f"{path}." if path else "", value)
    elif isinstance(value, list):
        yield from _of_number(f"{path}.count", len(value))
        for item in value if not path.endswith("data") else ():
            yield from facts_of(path, item)
    elif isinstance(value, str):
        yield f"{path}={value:.40}"
    elif type(value) in (int, float) and isinstance(value, int | float) and not path.endswith("data"):
        yield from _of_number(path, value)


def _of_object(prefix: str, members: Mapping[str, object]) -> Iterator[str]:
    for key, member in members.items():
        if key in NAMING_KEYS and isinstance(member, str):
            yield prefix + key
        else:
            yield from facts_of(prefix + key, member)
    width, height = members.get("width"), members.get("height")
    if type(width) is int and type(height) is int:
        yield f"{prefix}width{'=' if width == height else '>' if width > height else '<'}height"
        if width != height:
            yield f"{prefix}width≠height"
        yield from _of_number(f"{prefix}side", max(width, height))
        yield from _of_number(f"{prefix}area", width * height)
        if width % 2 or height % 2:
            yield f"{prefix}side odd"
    if encoding := ENCODINGS.get(str(members.get("format"))):
        yield from (f"{prefix}format of {each}" for each in (encoding.array, encoding.scalar))
    if format := NAMED_FORMATS.get(str(members.get("format"))):
        block = format.block
        yield f"{prefix}format {'compressed' if block.width > 1 else f'of {block.size} bytes'}"
        if type(width) is int:
            yield from (
                f"{prefix}row not in {unit}s" for unit in (4, 8) if block.columns(width) * block.size % unit
            )


def _of_number(path: str, number: float) -> Iterator[str]:
    yield from (f"{path}>{threshold}" for threshold in THRESHOLDS if number > threshold)
    if number < 0 or number in (0, 1):
        yield f"{path}<0" if number < 0 else f"{path}={number:g}"
    if number % 4:
        yield f"{path} not in 4s"
    if number > 0 and not log2(number).is_integer():
        yield f"{path} not a power of 2"


def facts_of_call(step: Mapping[str, object]) -> Iterator[str]:
    """The arguments go by their names, so that like calls of two entry points have like facts."""
    call, count = bind(step), count_call(step)
    arguments = step["args"]
    assert isinstance(arguments, list)
    yield from facts_of("", {key: value for key, value in step.items() if key != "args"})
    yield from facts_of("", dict(zip(call.parameters, arguments, strict=False)))
    yield from (
        f"{family} call" for family, parts in CALL_FAMILIES.items() if any(p in call.name for p in parts)
    )
    yield from (f"{count.kind} call", f"rule={count.clause}")
    yield from _of_number("bytes", count.bytes)
    if not call.matched:
        yield "no overload"
    if call.coerced:
        yield "coerced"
    if count.bytes != count.payload:
        yield "bytes≠payload"
    yield from (f"{key}={call.numbers[key]}" for key in ("format", "type", "target") if key in call.numbers)
    source = call.objects.get("source")
    yield f"source is {type(source).__name__}"
    if isinstance(source, Memory):
        yield from _of_number("element", source.unit)
        if not count.payload:
            yield "writes nothing"
        if count.bytes < source.bytes_past(0):
            yield "bytes<source"
