"""The options that several commands share, and their defaults in [tool.gpuconform]."""

import json
import math
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from conformance.files.reading import SCHEMAS, at, read_toml, respelled, validated
from conformance.files.spec import PROFILES, spelled
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable
from conformance.workers.session import DEFAULT_TIMEOUT
from conformance.workers.targets import Target

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
SETTINGS = tuple(json.loads((SCHEMAS / "settings.json").read_bytes())["properties"])
PROGRESS_SECONDS = 10


class WithSettings(click.Command):
    """Takes its defaults from ./pyproject.toml."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        settings = read_settings(Path("pyproject.toml"))
        if self.name != "certify":
            settings = {
                key: settings[key] for key in ("timeout", "root", "adapter", "chromium") if key in settings
            }
        return super().make_context(info_name, args, parent, default_map=settings, **extra)


class Seconds(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail("nan is not a number of seconds", param, ctx)
        return seconds


def read_settings(path: Path) -> dict[str, Any]:
    table = _member(_member(read_toml(path) if path.is_file() else {}, "tool"), "gpuconform")
    if not table:
        return {}
    place = f"{path} [tool.gpuconform]"
    with at(place):
        table = respelled(table, SETTINGS, "setting") if isinstance(table, dict) else table
    settings = {key.replace("-", "_"): value for key, value in validated(table, "settings", place).items()}
    with at(f"{place}: profiles"):
        return settings | {
            "profiles": [spelled(name, PROFILES, "profile") for name in table.get("profiles", ())]
        }


def _member(table: Any, name: str) -> Any:
    members = table.items() if isinstance(table, dict) else ()
    return next((value for key, value in members if key.lower() == name), None)


def target_options(command: Command) -> Command:
    options = [
        click.option("--command", help="A process that speaks the JSON Lines protocol, as a target."),
        click.option(
            "--root", type=PATH, help="The directory served with a JavaScript module. [default: its own]"
        ),
        click.option(
            "--adapter",
            help="The wgpu adapter whose summary contains this, such as Vulkan, OpenGL or Discrete.",
        ),
        click.option("--chromium", help="The Chromium to run. [default: the one on PATH]"),
        click.option(
            "--timeout",
            type=Seconds(0, 86400, min_open=True),
            default=DEFAULT_TIMEOUT,
            show_default=True,
            help="Seconds for one program.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def profile_option(command: Command) -> Command:
    choice = click.Choice(list(PROFILES), case_sensitive=False)
    return click.option(
        "--profile", "profiles", type=choice, multiple=True, help="Only this profile; repeatable."
    )(command)


def in_order(profiles: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(profile for profile in PROFILES if profile in (profiles or PROFILES))


def make_target(label: str, options: dict[str, Any], *, is_command: bool = False) -> Target:
    environment = {
        f"GPUCONFORM_{key.upper()}": options[key] for key in ("adapter", "chromium") if options[key]
    }
    return Target(label, is_command, options["root"], environment)


def recorded_target(record: dict[str, Any], label: str | None, options: dict[str, Any]) -> Target:
    """The target that the user names, or else the one in a reproducer or report."""
    if label and options["command"]:
        raise CannotJudge("give a TARGET or --command, not both")
    if label or options["command"]:
        return make_target(label or options["command"], options, is_command=not label)
    if record.get("observedBy") == "target":
        command = shlex.quote(record["target"])
        raise CannotJudge(f"a command is never taken from a file; if you trust it, pass --command {command}")
    if "target" not in record:
        raise CannotJudge("the file names no target, so name one after it")
    for key in ("target", "root", "adapter"):
        if not record.get(key, "").isprintable():
            raise CannotJudge(f"the file's {key} has control characters; name the target after it")
    root = options["root"] or ("root" in record and Path(record["root"])) or None
    adapter = options["adapter"] or record.get("adapter")
    return make_target(record["target"], options | {"root": root, "adapter": adapter})


class Progress:
    """One changing line on a terminal; a line now and then in a log."""

    def __init__(self) -> None:
        self._started = self._shown = time.monotonic()

    def __call__(self, text: str) -> None:
        now = time.monotonic()
        line = f"{now - self._started:.0f} s: {printable(text)}"
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{line[:79]}", nl=False, err=True)
        elif now - self._shown >= PROGRESS_SECONDS:
            self._shown = now
            click.echo(line, err=True)

    def close(self) -> None:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", nl=False, err=True)
