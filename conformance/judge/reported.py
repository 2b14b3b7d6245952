"""Reads what a target reported as the model's typed observations."""

from collections.abc import Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import cast, get_args

from pydantic import ValidationError

from conformance.files.steps import decode
from refmodel.core.observations import AnyField, Field, Malformed, Seen

JSON_SCALARS = (bool, int, float, str, NoneType)


class Reported:
    def __init__(self, reports: Sequence[Mapping[str, object]], step: int) -> None:
        self._reports, self.raw = reports, reports[step]
        self._decoded: dict[AnyField, object] = {}

    def has(self, field: AnyField, /) -> bool:
        return field.name in self.raw

    def __getitem__(self, field: Field[Seen], /) -> Seen:
        if field.name not in self.raw and not field.is_optional:
            raise Malformed
        value, (kind, as_they_are) = self.raw.get(field.name), _types_of(field)
        if kind is object or type(value) in as_they_are:
            return cast(Seen, value)
        if field not in self._decoded:
            try:
                self._decoded[field] = decode(kind, value)
            except (ValidationError, TypeError) as error:
                raise Malformed from error
        if self._decoded[field] is None:
            raise Malformed
        return cast(Seen, self._decoded[field])

    def at(self, step: int, /) -> "Reported":
        return Reported(self._reports, step)


@cache
def _types_of(field: AnyField) -> tuple[type, frozenset[type]]:
    """The type that the field was declared with, and the JSON values that are of that type already."""
    [kind] = get_args(vars(field)["__orig_class__"])
    members = get_args(kind) if isinstance(kind, UnionType) else (kind,)
    return kind, frozenset(members).intersection(JSON_SCALARS)
