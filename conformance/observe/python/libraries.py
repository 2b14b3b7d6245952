"""The versions of the GPU libraries that the watchers were tested on. On others they may count wrongly."""

import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

from conformance.messages.errors import CannotJudge

# From the first, up to but not including the second. pyproject.toml has the same.
RANGES = {"moderngl": ("5.11.1", "5.14"), "wgpu": ("0.30", "0.34")}


@cache
def refusal(library: str) -> str | None:
    try:
        installed = version(library)
    except PackageNotFoundError:
        return None
    first, end = RANGES[library]
    if _numbers(first) <= _numbers(installed) < _numbers(end):
        return None
    return f'{library} {installed} cannot be observed: run `pip install "{library}>={first},<{end}"`'


def is_usable(library: str) -> bool:
    return bool(find_spec(library)) and not refusal(library)


def require_supported(library: str) -> None:
    if reason := refusal(library):
        raise CannotJudge(reason)


def _numbers(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", text)[:3]]
