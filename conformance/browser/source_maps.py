"""Turns the places in a JavaScript stack into the places in the source that they were built from."""

import re
from collections.abc import Callable
from functools import cache
from urllib.parse import urljoin

PLACE = re.compile(r"(?P<url>https?://[^\s()\"\\]+):(?P<line>\d+):(?P<column>\d+)")

Lookup = Callable[[int, int], tuple[str, int, int] | None]


class SourceMaps:
    """`map_of` takes a script's URL. It gives the text of its source map and that map's URL, or None."""

    def __init__(self, map_of: Callable[[str], tuple[bytes, str] | None]) -> None:
        self._map_of = map_of
        self._lookup_of = cache(self._read)

    def applied_to(self, text: str) -> str:
        """A place that no map has is left as it is."""
        return PLACE.sub(self._original, text)

    def _original(self, place: re.Match[str]) -> str:
        found = self._lookup_of(place["url"])(int(place["line"]), int(place["column"]))
        return "{}:{}:{}".format(*found) if found else place[0]

    def _read(self, url: str) -> Lookup:
        import ecma426

        if not (found := self._map_of(url)):
            return lambda line, column: None
        try:
            index = ecma426.loads(found[0].decode("utf-8-sig"))
        except (ValueError, TypeError, LookupError, AttributeError):
            return lambda line, column: None
        root = index.raw.get("sourceRoot") or ""
        base = urljoin(found[1], root and f"{root.removesuffix('/')}/")

        def lookup(line: int, column: int) -> tuple[str, int, int] | None:
            # A stack counts from 1, and a map from 0.
            try:
                mapping = index.lookup_left(line - 1, column - 1)
            except IndexError:
                return None
            place = urljoin(base, mapping.source), mapping.original_line + 1, mapping.original_column + 1
            return place if mapping.source else None

        return lookup
