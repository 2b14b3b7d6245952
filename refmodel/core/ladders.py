"""The sizes, counts and ages that a program can reach. SPEC.md lists them under "Depth"."""

from typing import Literal

Ladder = Literal[
    "texels",
    "side",
    "layers",
    "buffer-bytes",
    "index",
    "resources",
    "changes",
    "steps",
    "uploaded-bytes",
    "idle-frames",
    "idle-seconds",
    "cycle-sizes",
    "sprites",
]

CUMULATIVE: tuple[Ladder, ...] = ("resources", "steps", "uploaded-bytes")
"""These add up when one engine performs several programs."""


class Reach(dict[Ladder, int]):
    """The highest rung so far of each ladder."""

    def climb(self, ladder: Ladder, rung: int) -> None:
        if rung > self.get(ladder, 0):
            self[ladder] = rung
