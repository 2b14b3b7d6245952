"""A default run of one profile, without the corpus, on a published release of an engine."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from conformance.files.programs import ProfileName
from conformance.files.report import Cause
from conformance.messages.errors import CannotJudge
from conformance.reports.build import build_report
from conformance.reports.causes import causes_of
from conformance.reports.store import write_report
from conformance.run.certification import Certification, Options
from conformance.run.schedule import Batch, Schedule, program_log_in
from conformance.workers.targets import Target
from evidence.engines.runs import ROOT
from evidence.regressions.entries import PACKAGES

OUT = ROOT / "build/regressions"
# Seconds for one program. A busy machine must not look like a hang.
TIMEOUT = 120


class WithoutHints(Schedule):
    """The corpus has reproducers of planted faults, some of which are like these bugs."""

    def corpus(self) -> Iterator[Batch]:
        return iter(())


def installed(engine: str, release: str) -> Path:
    prefix, package = OUT / "releases" / f"{engine}-{release}", PACKAGES[engine]
    directory = prefix / "node_modules" / package
    if not directory.exists():
        options = "--no-save", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"
        command = ["npm", "install", *options, f"--prefix={prefix}", f"{package}@{release}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return directory


def causes_in(target: str, release: str, profile: ProfileName) -> list[Cause]:
    engine, out = target.partition("-")[0], OUT / f"{target}-{release}-{profile}"
    os.environ[f"GPUCONFORM_{engine.upper()}"] = str(installed(engine, release))
    shutil.rmtree(out, ignore_errors=True)
    schedule = WithoutHints((profile,))
    with program_log_in(out) as log:
        certification = Certification([Target(target)], Options(timeout=TIMEOUT), log)
        certification.run(schedule.batches)
    report = build_report(certification, schedule, required=[profile])
    write_report(report, out)
    [result] = report.targets
    if result.problems or not result.complete:
        raise CannotJudge(
            f"{result.name} was not judged: {'; '.join(result.problems) or 'the run was cut short'}"
        )
    return causes_of(result)
