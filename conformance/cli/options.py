"""The options that several commands share, and their defaults in the settings."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import click

from conformance.files.gpus import CHOICES
from conformance.files.programs import ProfileName
from conformance.files.report import (
    TargetResult,
)
from conformance.files.reproducers import Reproducer
from conformance.files.settings import project_settings
from conformance.files.spec import APIS, PROFILES, VERSION
from conformance.files.versions import VERSIONS, profiles_of, require_in
from conformance.messages.errors import CannotJudge
from conformance.platforms import BROWSERS, join_words
from conformance.workers.session import DEFAULT_TIMEOUT
from conformance.workers.targets import Target

Command = TypeVar("Command", bound=Callable[..., object])

PATH = click.Path(path_type=Path)


class BrowserOptions(TypedDict):
    """What `browser_options` gives a command."""

    browser: str | None
    gpu: str | None
    chromium: str | None
    firefox: str | None


class TargetOptions(BrowserOptions):
    """What `target_options` gives a command."""

    command: str | None
    root: Path | None
    api: str | None
    adapter: str | None
    timeout: float


class WithSettings(click.Command):
    """Takes its defaults from the settings in the current directory."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        shared = set(BrowserOptions.__annotations__)
        taken = {"certify": None, "audit": shared}.get(
            str(self.name), shared | {"spec", "timeout", "root", "adapter"}
        )
        settings = project_settings().model_dump(include=taken, exclude_none=True)
        return super().make_context(info_name, args, parent, default_map=settings, **extra)


class Seconds(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail("nan is not a number of seconds", param, ctx)
        return seconds


def browser_options(command: Command) -> Command:
    options = [
        click.option(
            "--browser",
            type=click.Choice(BROWSERS, case_sensitive=False),
            help="Where JavaScript runs. [default: chromium]",
        ),
        click.option(
            "--gpu",
            type=click.Choice(CHOICES, case_sensitive=False),
            help="The kind of driver to use. [default: auto, which prefers hardware]",
        ),
        click.option(
            "--chromium", help="The Chromium, Chrome or Edge to run. [default: the first that starts]"
        ),
        click.option("--firefox", help="The Firefox to run. [default: the first that starts]"),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def target_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option("--command", help="A process that speaks the JSON Lines protocol, as a target."),
        click.option(
            "--root", type=PATH, help="The directory served with a JavaScript module. [default: its own]"
        ),
        click.option("--api", type=click.Choice(APIS, case_sensitive=False), help="Only this API."),
        click.option(
            "--adapter",
            help="The wgpu adapter whose summary contains this, such as Vulkan, OpenGL or Discrete.",
        ),
        browser_options,
        click.option(
            "--timeout",
            type=Seconds(0, 86400, min_open=True),
            default=DEFAULT_TIMEOUT,
            show_default=True,
            help="Seconds for one program, or for one step of an engine.",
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


def spec_option(command: Command) -> Command:
    return click.option(
        "--spec",
        type=click.Choice(VERSIONS),
        default=VERSION,
        show_default=True,
        help="The version of the specification to judge by.",
    )(command)


def verbose_option(command: Command) -> Command:
    return click.option("--verbose", is_flag=True, help="List every clause, kind and ladder too.")(command)


def in_order(profiles: tuple[str, ...], version: str = VERSION) -> tuple[ProfileName, ...]:
    require_in(version, profiles)
    return tuple(profile for profile in profiles_of(version) if profile in (profiles or PROFILES))


def make_target(label: str, options: TargetOptions, *, is_command: bool = False) -> Target:
    given = {name: options.get(name) for name in ("adapter", *BrowserOptions.__annotations__)}
    environment = {f"GPUCONFORM_{name.upper()}": str(text) for name, text in given.items() if text}
    if label in BROWSERS and not is_command:
        # The built-in JavaScript backends go by the name of the browser that they run in.
        label = options["browser"] or label
    return Target(label, is_command, options["root"], environment, options["api"])


def recorded_target(record: Reproducer | TargetResult, label: str | None, options: TargetOptions) -> Target:
    """The target that the user names, or else the one in a reproducer or report."""
    if label and options["command"]:
        raise CannotJudge("give a TARGET or --command, not both")
    if isinstance(record, TargetResult):
        options = options | {"api": options["api"] or record.api}
    if label not in BROWSERS:
        options = options | {"browser": options["browser"] or record.browser}
    if named := label or options["command"]:
        return make_target(named, options, is_command=not label)
    if record.target is None:
        raise CannotJudge("the file names no target, so name one after it")
    if record.observed_by == "target":
        command = join_words([record.target])
        raise CannotJudge(f"a command is never taken from a file; if you trust it, pass --command {command}")
    for key, text in {"target": record.target, "root": record.root, "adapter": record.adapter}.items():
        if text and not text.isprintable():
            raise CannotJudge(f"the file's {key} has control characters; name the target after it")
    root = options["root"] or (None if record.root is None else Path(record.root))
    return make_target(
        record.target, options | {"root": root, "adapter": options["adapter"] or record.adapter}
    )
