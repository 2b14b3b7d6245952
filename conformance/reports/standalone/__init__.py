"""For each new cause, one page or script that shows it without gpuconform."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from conformance.files.output import REPRODUCERS
from conformance.files.reading import write_atomically
from conformance.files.report import Cause, Report, TargetResult
from conformance.files.reproducers import read_reproducer
from conformance.messages.errors import CannotJudge
from conformance.reports.causes import causes_of
from conformance.reports.standalone.page import Pages
from conformance.reports.standalone.script import Scripts


def write_standalones(report: Report, directory: Path) -> None:
    for target in report.targets:
        causes = [cause for cause in causes_of(target) if cause.standalone]
        if not (target.loading and causes):
            continue
        writer = (Scripts if target.loading.language == "python" else Pages)(target, target.loading)
        for cause in causes:
            path = directory / str(cause.standalone)
            write_atomically(path, writer.text(cause, path))


def copy_standalones(report: Report, directory: Path, sources: Sequence[Path]) -> None:
    """Nothing is built for a report that was read, since its paths may be anybody's."""
    stored, copies = dict(_stored(sources)), {}
    for target in report.targets:
        for cause in causes_of(target):
            if cause.standalone and (file := stored.get(_key_of(target, cause))):
                copies[cause.standalone] = file.read_bytes()
            else:
                cause.standalone = None
    # The directory may be one of the sources.
    for name, content in copies.items():
        write_atomically(directory / name, content)


def _key_of(target: TargetResult, cause: Cause) -> str:
    failure = cause.failure
    return repr((target.target, target.browser, failure.api, failure.field, failure.program))


def _stored(sources: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Causes are numbered anew when reports are merged, so each file is known by the reproducer beside it."""
    for file in (each for source in sources for each in sorted(source.glob(f"{REPRODUCERS}/*"))):
        if file.suffix in (".html", ".py") and file.is_file() and not file.is_symlink():
            with suppress(CannotJudge):
                own = read_reproducer(file.with_suffix(".json"))
                yield repr((own.target, own.browser, own.api, own.field, own.program)), file
