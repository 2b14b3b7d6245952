"""Puts optimisations into the built-in classes."""

from collections.abc import Callable

from evidence.faults.planting import Replacement


def mixed(base: type, *optimisations: type) -> Replacement:
    """The first optimisation is the outermost."""
    return Replacement(base, type(base.__name__, (*optimisations, base), {}))


def mixed_into(base: type) -> Callable[[type], Replacement]:
    """Decorates a faulty subclass of an optimisation."""

    def decorate(fault: type) -> Replacement:
        Replacement.of_base(fault)  # Refuses an override of a method that is gone.
        return mixed(base, fault)

    return decorate
