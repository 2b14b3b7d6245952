"""The conditions that expectations are made of. docs/vectors.md describes them for other languages."""

from refmodel.core.conditions import frames, resources, texels, traffic, values
from refmodel.core.expectations import Condition

# Evidence is asked only of the harness, so no vector has `SomeOf`.
_NOT_IN_VECTORS = (Condition, texels.OnImages, traffic.Limited, traffic.SomeOf)

CONDITIONS = [
    each
    for module in (values, texels, traffic, resources, frames)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, Condition) and each not in _NOT_IN_VECTORS
]
