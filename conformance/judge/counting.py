"""One assertion for a function that counts a call's bytes. See docs/property-testing.md."""

from collections.abc import Callable, Mapping
from types import SimpleNamespace

import numpy as np

from refmodel import count_call
from refmodel.core.arguments import UNITS
from refmodel.core.enums import ENUMS
from refmodel.core.overloads import ENUM_PARAMETERS, bind

# The first name of a number is WebGL2's own.
ENUM_NAMES = {number: name for name, number in reversed(ENUMS.items())}
DTYPES = {"Uint8ClampedArray": "uint8", "BigInt64Array": "int64", "BigUint64Array": "uint64"}


def arguments_of(call: Mapping[str, object]) -> list[object]:
    """A call's arguments as Python values. A typed array becomes a NumPy array, and `undefined` None."""
    return [_real(each) for each in _arguments(call)]


def assert_counted(call: Mapping[str, object], counter: Callable[..., object]) -> None:
    """Raises AssertionError unless `counter(*arguments_of(call))` is a right count of the call's bytes."""
    __tracebackhide__ = True
    count, actual = count_call(call), counter(*arguments_of(call))
    if not count.admits(int(actual) if isinstance(actual, np.integer) else actual):
        expected = " or ".join(map(str, sorted(count.allowed))) if count.allowed else "any whole number ≥ 0"
        raise AssertionError(
            f"{_described(call)}\nexpected: {expected} bytes ({count.clause})\nactual:   {actual!r}"
        )


def _arguments(call: Mapping[str, object]) -> list[object]:
    arguments = call["args"]
    assert isinstance(arguments, list)
    return arguments


def _real(value: object) -> object:
    if isinstance(value, list):
        return list(map(_real, value))
    if not isinstance(value, dict):
        return value
    tag, members = value.get("$"), {key: _real(each) for key, each in value.items() if key != "$"}
    if tag is None:
        return members
    if tag == "undefined":
        return None
    if tag not in UNITS:
        return SimpleNamespace(type=tag, **members)
    length = 0 if value.get("detached") else int(value["length"])
    if not tag.endswith("Array"):
        return memoryview(bytes(length))
    return np.zeros(length, DTYPES.get(tag) or tag.removesuffix("Array").lower())


def _described(call: Mapping[str, object]) -> str:
    parameters, shown = bind(call).parameters, []
    for index, value in enumerate(_arguments(call)):
        is_enum = index < len(parameters) and parameters[index] in ENUM_PARAMETERS
        shown.append(
            ENUM_NAMES.get(value, hex(value)) if is_enum and isinstance(value, int) else _shown(value)
        )
    return f"{call['call']}({', '.join(shown)})"


def _shown(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if not isinstance(value, dict):
        return "null" if value is None else repr(value)
    members = ", ".join(f"{key}: {_shown(each)}" for key, each in value.items() if key != "$")
    if "$" not in value:
        return f"{{{members}}}"
    return f"{value['$']}({members.removeprefix('length: ')})" if members else str(value["$"])
