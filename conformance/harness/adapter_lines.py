"""The lines of a JavaScript adapter that have run, by Chromium's count of each block."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from conformance.harness.modules import ServedModule
from conformance.harness.python.source_lines import is_of_the_adapter, source_lines

if TYPE_CHECKING:
    from playwright.sync_api import CDPSession, Page


class _Block(NamedTuple):
    start: int
    end: int
    has_run: bool


class _Script:
    def __init__(self, file: Path) -> None:
        # V8 counts in units of UTF-16.
        self.text = re.sub("[\U00010000-\U0010ffff]", "..", file.read_bytes().decode("utf-8-sig", "replace"))
        self._starts = [0, *(each.end() for each in re.finditer("\n", self.text))]

    def place(self, offset: int) -> str:
        line = bisect_right(self._starts, offset)
        return f"{line}:{offset - self._starts[line - 1] + 1}"


class AdapterLines:
    """It comes before the target is loaded, since a function that is already compiled counts no blocks."""

    def __init__(self, page: "Page", session: "CDPSession", module: ServedModule) -> None:
        self._session, self._module, self._script = session, module, cache(_Script)
        self._warnings: list[str] = []
        page.on("console", lambda message: self._warnings.append(message.text))
        session.send("Profiler.enable")
        session.send("Profiler.startPreciseCoverage", {"callCount": True, "detailed": True})

    def take(self) -> dict[str, list[str]]:
        """What has run since the last time, and what the browser has warned of."""
        ran: dict[tuple[Path, int], bool] = {}
        for script in self._session.send("Profiler.takePreciseCoverage")["result"]:
            functions = [
                [_Block(each["startOffset"], each["endOffset"], each["count"] > 0) for each in own["ranges"]]
                for own in script["functions"]
            ]
            # An inner block overrules those around it.
            for blocks in sorted(functions, key=lambda blocks: (blocks[0].start, -blocks[0].end)):
                ran.update(self._lines_of(script["url"], blocks))
        warnings, self._warnings = self._warnings, []
        lines = source_lines(sorted(place for place, has_run in ran.items() if has_run))
        return {"lines": lines, "warnings": warnings}

    def _lines_of(self, url: str, blocks: list[_Block]) -> Iterator[tuple[tuple[Path, int], bool]]:
        file = self._module.file_at(url)
        if not file or not (self._module.bundle or is_of_the_adapter(file, self._module.module.path)):
            return
        script = self._script(file)
        if not is_of_the_adapter(self._source(url, script, blocks[0].start)[0], self._module.module.path):
            return
        for start, end, has_run in blocks:
            text = script.text[start:end]
            start, end = end - len(text.lstrip()), start + len(text.rstrip())
            (source, first), (other, last) = (self._source(url, script, at) for at in (start, end - 1))
            # A line that begins before a block that did not run has run.
            if not has_run and script.text[script.text.rfind("\n", 0, start) + 1 : start].strip():
                first += 1
            if source == other and start < end:
                yield from (((source, line), has_run) for line in range(first, last + 1))

    def _source(self, url: str, script: _Script, offset: int) -> tuple[Path, int]:
        file, line, _ = self._module.with_source_places(f"{url}:{script.place(offset)}").rsplit(":", 2)
        return Path(os.path.normpath(Path(file).absolute())), int(line)
