"""The sizes of mip levels, and the values that a generated level may hold: CONT-7 and CACHE-7."""

from collections.abc import Callable, Sequence

Size = tuple[int, int, int]
"""Width, height and layers."""

CHANNELS = 4


def chain_sizes(size: Size, *, is_volume: bool) -> list[Size]:
    """Every level down to one texel. Only a volume has fewer layers in its smaller levels."""
    width, height, layers = size
    count = max(width, height, layers if is_volume else 1).bit_length()
    return [
        (width >> level or 1, height >> level or 1, layers >> level or 1 if is_volume else layers)
        for level in range(count)
    ]


def ranges_beneath(
    values: Sequence[float], size: Size, smaller: Size, *, is_volume: bool
) -> tuple[Sequence[float], Sequence[float]]:
    """For each channel of each texel of a smaller level, the least and the greatest value of level 0 that
    lies beneath that texel or its neighbours."""
    spans = [_spans(side, less) for side, less in zip(size, smaller, strict=True)]
    if not is_volume:
        spans[2] = [range(layer, layer + 1) for layer in range(size[2])]
    return _reduced(values, size, spans, min), _reduced(values, size, spans, max)


def _spans(side: int, less: int) -> list[range]:
    return [
        range(max((at - 1) * side // less, 0), min(-(-(at + 2) * side // less), side)) for at in range(less)
    ]


def _reduced(
    values: Sequence[float], size: Size, spans: list[list[range]], pick: Callable[[Sequence[float]], float]
) -> Sequence[float]:
    """One axis at a time. `stride` numbers lie between two neighbours on that axis."""
    stride = CHANNELS
    for side, own in zip(size, spans, strict=True):
        values = [
            pick(values[line + span.start * stride + offset : line + span.stop * stride : stride])
            for line in range(0, len(values), side * stride)
            for span in own
            for offset in range(stride)
        ]
        stride *= len(own)
    return values
