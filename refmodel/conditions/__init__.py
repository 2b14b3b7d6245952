"""The conditions that expectations are made of. docs/vectors.md describes them for other languages."""

from refmodel.conditions import resources, texels, traffic, values
from refmodel.expectations import Condition

_BASES = (Condition, texels.OnImages, traffic.Limited)

CONDITIONS = [
    each
    for module in (values, texels, traffic, resources)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, Condition) and each not in _BASES
]
