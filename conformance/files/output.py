"""The directory that a command writes to. It may hold the user's own files, which are never touched."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from conformance.messages.errors import CannotJudge, CannotWrite

DEFAULT_DIRECTORY = Path("gpuconform-out")
REPORT_FILES = ("badge.svg", "report.json", "junit.xml", "index.html")
AUDIT_FILES = ("audit.json", "index.html")
REPRODUCERS = "reproducers"
BUG_REPORT_MARK = "<!-- Written by gpuconform. -->"

_REPRODUCER = r"[a-z0-9-]+-[A-Z]+-\d+(\.[a-z])?(-\d+)?"
_SUPPORT_CODE = r"The rest is support code, written by gpuconform\."
# By the name of a file, what it has in it if any release wrote it.
SIGNATURES = {
    r"badge\.svg": r'\A<svg [^>]* aria-label="gpuconform(:| spec) ',
    r"report\.json": r'\A\{\s*"format": \d+,\s*"kind": "report"',
    r"audit\.json": r'\A\{\s*"format": \d+,\s*"kind": "audit"',
    r"junit\.xml": r'<testsuites name="gpuconform"',
    r"index\.html": r"content=.default-src 'none'[^>]*>\s*<title>Upload (conformance:|audit of) ",
    rf"{_REPRODUCER}\.json": r'\A\{\s*"format": \d+,\s*"kind": "reproducer"',
    rf"{_REPRODUCER}\.(html|py)": _SUPPORT_CODE,
    rf"{_REPRODUCER}\.md": re.escape(BUG_REPORT_MARK),
    r"[a-z0-9-]*[0-9a-f]{6}-adapter\.js": "",
}


def claim(directory: Path, names: Sequence[str], *, has_reproducers: bool = False) -> list[Path]:
    """Gives the files that an earlier run wrote. It refuses if a file of the user's is in the way."""
    paths = [directory / name for name in names if os.path.lexists(directory / name)]
    if has_reproducers:
        paths += _reproducers_in(directory)
    if foreign := [str(path) for path in paths if not _is_ours(path)]:
        raise CannotJudge(
            f"{', '.join(foreign[:5])} would be replaced, and gpuconform did not write"
            f" {'it' if len(foreign) == 1 else 'them'}; choose another --out"
        )
    return paths


def clear(directory: Path, names: Sequence[str], *, has_reproducers: bool = False) -> None:
    """However a run ends, what an earlier one wrote must not be taken for its result."""
    earlier = claim(directory, names, has_reproducers=has_reproducers)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=directory).close()
        for path in earlier:
            path.unlink()
    except OSError as error:
        left = ", ".join(path.name for path in earlier if path.name in names and path.exists())
        stale = f"\n{left} in {directory} could not be removed, and may be of an earlier run" if left else ""
        raise CannotWrite(f"cannot write to {directory}: {error.strerror}{stale}") from error


def clear_reproducers(directory: Path, stems: Iterable[str]) -> None:
    """Only those of some targets, for a directory that the runs of other targets share."""
    own = re.compile(rf"({'|'.join(map(re.escape, stems))})-([A-Z]|adapter\.js)")
    for path in _reproducers_in(directory):
        if own.match(path.name) and _is_ours(path):
            path.unlink(missing_ok=True)


@contextmanager
def whole_or_not_at_all(directory: Path, names: Sequence[str]) -> Iterator[None]:
    """A badge must not stay without the report that it stands for."""
    try:
        yield
    except BaseException:
        with suppress(OSError):
            for path in filter(_is_ours, map(directory.joinpath, names)):
                path.unlink()
        raise


def _reproducers_in(directory: Path) -> list[Path]:
    named = (path for path in sorted(directory.glob(f"{REPRODUCERS}/*")) if _signature(path) is not None)
    return [path for path in named if path.name not in (*REPORT_FILES, *AUDIT_FILES)]


def _signature(path: Path) -> str | None:
    return next((each for name, each in SIGNATURES.items() if re.fullmatch(name, path.name)), None)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    return bool(re.search(str(_signature(path)), path.read_text("utf-8-sig", "replace")))
