"""For each cause, a page or a script that shows it with the engine and its adapter, without gpuconform."""

from collections.abc import Sequence
from pathlib import Path

from conformance.files.reading import write_atomically
from conformance.files.report import Report
from conformance.judge import InvalidProgram
from conformance.messages.errors import CannotJudge
from conformance.reports.causes import causes_of
from conformance.reports.standalone.page import bundle_path, page_text, write_bundle
from conformance.reports.standalone.script import script_text


def write_standalones(report: Report, directory: Path, sources: Sequence[Path] | None = None) -> None:
    """A report that was read has `sources`. Nothing is built for it, since its paths may be anybody's."""
    for target in report.targets:
        causes = [cause for cause in causes_of(target) if cause.standalone]
        if not (target.loading and causes):
            continue
        if target.loading.is_bundled and sources is None:
            write_bundle(target, directory)
        elif target.loading.is_bundled:
            copies = (source / bundle_path(target) for source in sources or ())
            if copy := next(filter(Path.is_file, copies), None):
                write_atomically(directory / bundle_path(target), copy.read_bytes())
        text_of = script_text if target.loading.language == "python" else page_text
        for cause in causes:
            path = directory / str(cause.standalone)
            try:
                write_atomically(path, text_of(target, target.loading, cause, path))
            except InvalidProgram as error:
                raise CannotJudge(f"{target.name}: the program of {cause.reproducer}: {error}") from error
