"""Which files are an adapter's, and their lines as a report shows them."""

import linecache
import re
from collections.abc import Iterable
from pathlib import Path

BUILT_IN = Path(__file__).parents[3] / "backends/adapters"
# A comment or a line of brackets says nothing of what ran.
CODE = re.compile(r"""(?!\s*(#\s|//|/\*|\*\s|\*/|"{3})).*\w""")


def is_of_the_adapter(file: Path, module: Path) -> bool:
    """The other files of a user's project are taken for the engine's."""
    return file == module or file.is_relative_to(BUILT_IN)


def source_lines(places: Iterable[tuple[Path, int]]) -> list[str]:
    """Each as FILE:LINE:TEXT."""
    lines = []
    for file, number in places:
        name = file.relative_to(BUILT_IN.parent).as_posix() if file.is_relative_to(BUILT_IN) else file.name
        if CODE.match(text := linecache.getline(str(file), number).rstrip()):
            lines.append(f"{name}:{number}:{text:.200}")
    return lines
