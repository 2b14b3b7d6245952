"""The values that upload calls read from."""

from conformance.generate.choices import Choices
from refmodel.core.arguments import INTRINSIC_SIZES, UNITS

Value = dict[str, object]

UNDEFINED = {"$": "undefined"}
HOSTILE = {"$": "hostile"}
VIEWS = tuple(tag for tag in UNITS if not tag.endswith("Buffer"))
BARE_BUFFERS = ("ArrayBuffer", "SharedArrayBuffer")
IMAGES = tuple(INTRINSIC_SIZES)
# A video takes long to start, so few sizes of them are made.
VIDEO_SIZE = (6, 4)


def memory(choices: Choices, tag: str, length: int) -> Value:
    value: Value = {"$": tag, "length": length}
    if tag in VIEWS:
        backing = choices.weighted({None: 5, "within": 3, "shared": 1})
        if backing:
            value[backing] = True
    return value


def length(choices: Choices) -> int:
    return choices.number(*choices.weighted({(0, 24): 17, (25, 300): 2, (8192, 16000): 1}))


def image(choices: Choices, tag: str | None = None) -> tuple[Value, int, int]:
    """With its intrinsic width and height, from which its other size properties differ."""
    tag = tag or choices.pick(IMAGES)
    width, height = (
        VIDEO_SIZE if tag == "HTMLVideoElement" else (choices.pick((5, 1, 2, 8)), choices.pick((3, 6)))
    )
    width_key, height_key = INTRINSIC_SIZES[tag]
    value: Value = {"$": tag, width_key: width, height_key: height}
    if tag == "VideoFrame":
        value |= {"codedWidth": width + 3, "codedHeight": height + 2}
    elif width_key != "width" and choices.chance(80):
        value |= {"width": 11, "height": 7}
    return value, width, height
