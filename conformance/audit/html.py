"""An audit as one self-contained page."""

from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conformance.audit import terminal
from conformance.audit.figures import MEASURES
from conformance.files.audit import Audit

MAX_BARS = 300
# A label takes about this share of a chart's width on a phone.
LABEL_WIDTH = 1 / 4


class Bar(NamedTuple):
    """One frame, or several in a long run."""

    first: int
    last: int
    is_warm_up: bool
    figures: dict[str, int]
    """The highest of each, whichever of its frames has it."""

    @property
    def frames(self) -> str:
        return f"{self.first:,}" if self.first == self.last else f"{self.first:,} to {self.last:,}"


def audit_html(audit: Audit) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(grouped="{:,}".format)
    measures = {key: name for key, name in MEASURES.items() if getattr(audit.steady, key) is not None}
    return environment.get_template("audit.html.jinja").render(
        audit=audit, words=terminal, measures=measures, bars=_bars(audit), labelled=_labelled
    )


def _bars(audit: Audit) -> list[Bar]:
    frames, warm_up = audit.frames, audit.warm_up_frames
    step = -(-len(frames) // MAX_BARS) or 1
    starts = [*range(0, warm_up, step), *range(warm_up, len(frames), step)]
    return [
        Bar(at + 1, end, at < warm_up, {key: max(each[key] for each in frames[at:end]) for key in MEASURES})
        for at, end in zip(starts, [*starts[1:], len(frames)], strict=False)
    ]


def _labelled(bars: list[Bar], measure: str, top: int) -> set[int]:
    """Of the clipped bars, the highest that have room for their values."""
    chosen: set[int] = set()
    for index in sorted(range(len(bars)), key=lambda index: -bars[index].figures[measure]):
        has_room = all(abs(index - other) > LABEL_WIDTH * len(bars) for other in chosen)
        if bars[index].figures[measure] > top and has_room:
            chosen.add(index)
    return chosen
