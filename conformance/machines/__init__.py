"""A Hypothesis state machine for each profile. docs/property-testing.md shows how to run one on your code."""

from conformance.machines.cache import CacheMachine
from conformance.machines.content import ContentMachine
from conformance.machines.counters import CountersMachine
from conformance.machines.frame import FrameMachine
from conformance.machines.lifetime import LifetimeMachine
from conformance.machines.picture import PictureMachine
from conformance.machines.texture import TextureMachine

__all__ = [
    "CacheMachine",
    "ContentMachine",
    "CountersMachine",
    "FrameMachine",
    "LifetimeMachine",
    "PictureMachine",
    "TextureMachine",
]
