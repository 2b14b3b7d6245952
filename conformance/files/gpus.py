"""Tells a software renderer from a hardware GPU, and holds a driver to the user's --gpu."""

import os
import re

from conformance.messages.errors import CannotJudge

CHOICES = ("auto", "hardware", "software")
SOFTWARE = re.compile(
    r"llvmpipe|lavapipe|softpipe|swiftshader|software|basic render|gdi generic|\bwarp\b|\(cpu\)", re.I
)


def kind_of(driver: str) -> str:
    """By the name that it gives itself."""
    return "software" if SOFTWARE.search(driver) else "hardware"


def chosen_gpu() -> str:
    return os.environ.get("GPUCONFORM_GPU") or "auto"


def preference(driver: str, gpu: str) -> bool:
    """A key that sorts first what `gpu` asks for. `auto` prefers hardware."""
    return (kind_of(driver) == "software") != (gpu == "software")


def require_kind(driver: str, gpu: str) -> None:
    if gpu != "auto" and not driver:
        raise CannotJudge(f"--gpu {gpu} needs the name of the driver, and none was given")
    if gpu not in ("auto", kind_of(driver)):
        raise CannotJudge(
            f"--gpu {gpu} was asked for, but only a {kind_of(driver)} renderer answered: {driver}"
        )
