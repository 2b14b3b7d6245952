"""`gpuconform audit`."""

import json
from pathlib import Path
from typing import Unpack

import click
from click.core import ParameterSource

from conformance.audit.rules import DEFAULT_WARM_UP, MOST_FRAMES, Settings
from conformance.cli.options import BrowserOptions, Seconds, WithSettings, browser_options
from conformance.messages.text import printable


@click.command(cls=WithSettings)
@click.argument("target", metavar="PAGE.html|URL|SCRIPT.py")
@click.argument("arguments", nargs=-1, metavar="[-- SCRIPT_ARGUMENTS]")
@click.option(
    "--frames",
    type=click.IntRange(2, MOST_FRAMES),
    help="Record exactly these first frames, warm-up included, and do not wait for loading.",
)
@click.option(
    "--seconds",
    type=Seconds(0, 3600, min_open=True),
    default=Settings.seconds,
    show_default=True,
    help="How long to record once loading has settled.",
)
@click.option(
    "--script",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Python file whose run(page, audit) drives the page with Playwright, and calls audit.start().",
)
@click.option(
    "--tolerate",
    multiple=True,
    metavar="TEXT",
    help="An error or a failed request with this text does not matter; repeatable.",
)
@click.option(
    "--isolation/--no-isolation",
    default=True,
    help="Serve a local page cross-origin isolated, so that it has SharedArrayBuffer.  [default: on]",
)
@click.option(
    "--budget", type=click.Path(path_type=Path), help="A TOML file of limits. Exit 1 if one is exceeded."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="gpuconform-out",
    show_default=True,
    help="Where audit.json and index.html go.",
)
@click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder to serve a local page from.  [default: its own]",
)
@click.option(
    "--warm-up",
    type=click.IntRange(min=1),
    help=f"The least number of frames to keep out of the steady state.  [default: {DEFAULT_WARM_UP}]",
)
@click.option(
    "--shadow-mib",
    type=click.IntRange(min=1),
    default=Settings.shadow_bytes >> 20,
    show_default=True,
    help="The cap on the copies that uploads are compared with.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    default=Settings.timeout,
    show_default=True,
    help="Seconds to wait for the next frame.",
)
@browser_options
def audit(
    target: str,
    arguments: tuple[str, ...],
    frames: int | None,
    seconds: float,
    script: Path | None,
    tolerate: tuple[str, ...],
    isolation: bool,
    budget: Path | None,
    out: Path,
    root: Path | None,
    warm_up: int | None,
    shadow_mib: int,
    timeout: int,
    **browser: Unpack[BrowserOptions],
) -> None:
    """Run an application unmodified, and report what it uploads in each frame and what of that is waste."""
    from conformance.audit.budget import Budget, apply_budget, is_exceeded, read_budget, tolerating
    from conformance.audit.html import audit_html
    from conformance.audit.page import audit_page
    from conformance.audit.script import audit_script
    from conformance.audit.terminal import audit_text
    from conformance.browser.choice import BrowserChoice
    from conformance.files.audit import Audit
    from conformance.files.output import AUDIT_FILES, clear, whole_or_not_at_all
    from conformance.files.reading import write_atomically
    from conformance.files.records import validated

    limits = tolerating(read_budget(budget) if budget else Budget(), tolerate)
    settings = Settings(frames, warm_up, shadow_mib << 20, timeout, seconds)
    is_url, suffix = target.startswith(("http://", "https://")), Path(target.partition("?")[0]).suffix.lower()
    if not is_url and suffix not in (".py", ".html", ".htm"):
        raise click.UsageError(f"{printable(target)} is not a .html page, an http(s):// URL or a .py script")
    if script and suffix == ".py" and not is_url:
        raise click.UsageError("--script drives a page; a Python application drives itself")
    source = click.get_current_context().get_parameter_source
    typed = [name for name in browser if source(name) is ParameterSource.COMMANDLINE]
    if typed and suffix == ".py" and not is_url:
        raise click.UsageError(f"--{typed[0]} is for a page; a Python application opens its own device")
    clear(out, AUDIT_FILES)
    if suffix == ".py" and not is_url:
        document = audit_script(target, arguments, settings)
    elif arguments:
        raise click.UsageError("audit takes one page at a time")
    else:
        name, gpu = browser["browser"] or BrowserChoice().name, browser["gpu"] or BrowserChoice().gpu
        choice = BrowserChoice(name, gpu, browser["firefox"] if name == "firefox" else browser["chromium"])
        document = audit_page(target, root, settings, script, is_isolated=isolation, choice=choice)
    record = validated(document, Audit, target)
    apply_budget(record, limits)
    try:
        with whole_or_not_at_all(out, AUDIT_FILES):
            write_atomically(out / "index.html", audit_html(record))
            write_atomically(out / "audit.json", json.dumps(record.document(), indent=1) + "\n")
    finally:
        click.echo(audit_text(record))
    click.echo(f"Wrote {out / 'audit.json'} and {out / 'index.html'}")
    if is_exceeded(record):
        raise SystemExit(1)
