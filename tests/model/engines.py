"""Short ways to plan a program of the engine profiles, and to hold an observation against the plan."""

import struct

from refmodel.core.observations import Malformed
from refmodel.core.steps import InvalidProgram


class Seen:
    """An observation with these fields, by their names in docs/programs.md."""

    def __init__(self, earlier=(), **fields):
        self.earlier, self.fields = earlier, fields

    def __getitem__(self, field):
        if field.name not in self.fields and not field.is_optional:
            raise Malformed
        return self.fields.get(field.name)

    def at(self, step):
        return self.earlier[step]


def planned(oracle, *steps):
    return [oracle.plan(index, step) for index, step in enumerate(steps)]


def refusal(run):
    """The cause, or None if the program is valid."""
    try:
        run()
    except InvalidProgram as error:
        return str(error)
    return None


def floats(*values):
    return struct.pack(f"<{len(values)}f", *values)
