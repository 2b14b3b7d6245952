"""`gpuconform audit`."""

import json
from contextlib import suppress
from pathlib import Path

import click

from conformance.audit.rules import Settings


@click.command()
@click.argument("target", metavar="PAGE.html|URL|SCRIPT.py")
@click.argument("arguments", nargs=-1, metavar="[-- SCRIPT_ARGUMENTS]")
@click.option(
    "--frames",
    type=click.IntRange(2, 100_000),
    default=Settings.frames,
    show_default=True,
    help="Frames to record, warm-up included.",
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
    default=Settings.warm_up,
    show_default=True,
    help="Frames to keep out of the steady state; at most half of those recorded.",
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
def audit(
    target: str,
    arguments: tuple[str, ...],
    frames: int,
    budget: Path | None,
    out: Path,
    root: Path | None,
    warm_up: int,
    shadow_mib: int,
    timeout: int,
) -> None:
    """Run an application unmodified, and report what it uploads in each frame and what of that is waste."""
    from conformance.audit.budget import is_exceeded, judge_budget, read_budget
    from conformance.audit.html import audit_html
    from conformance.audit.page import audit_page
    from conformance.audit.script import audit_script
    from conformance.audit.terminal import audit_text, printable
    from conformance.files.audit import Audit
    from conformance.files.reading import write_atomically
    from conformance.files.records import validated

    limits = read_budget(budget) if budget else None
    settings = Settings(frames, warm_up, shadow_mib << 20, timeout)
    is_url, suffix = target.startswith(("http://", "https://")), Path(target.partition("?")[0]).suffix.lower()
    if not is_url and suffix not in (".py", ".html", ".htm"):
        raise click.UsageError(f"{printable(target)} is not a .html page, an http(s):// URL or a .py script")
    if (out / "index.html").resolve() == Path(target.partition("?")[0]).resolve():
        raise click.UsageError("the report would overwrite the page itself; choose another --out")
    # A run that fails must not leave an earlier audit to be taken for its own.
    with suppress(OSError):
        (out / "audit.json").unlink()
        (out / "index.html").unlink()
    if suffix == ".py" and not is_url:
        document = audit_script(target, arguments, settings)
    elif arguments:
        raise click.UsageError("audit takes one page at a time")
    else:
        document = audit_page(target, root, settings)
    record = validated(document, Audit, target)
    if limits:
        record.budget = judge_budget(record, limits)
    write_atomically(out / "index.html", audit_html(record))
    write_atomically(out / "audit.json", json.dumps(record.document(), indent=1) + "\n")
    click.echo(audit_text(record))
    click.echo(f"Wrote {out / 'audit.json'} and {out / 'index.html'}")
    if limits and is_exceeded(record):
        raise SystemExit(1)
