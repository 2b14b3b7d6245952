"""Says which extras a run of `certify` needs, so that the GitHub Action installs no others."""

from collections.abc import Iterator
from typing import cast

import click

from conformance.browser.bundling import BUILT_SUFFIXES, PLAIN_SUFFIXES
from conformance.cli.certify import BUILT_IN_LIBRARIES, CertifyOptions, certify, named_targets
from conformance.cli.options import make_target
from conformance.messages.errors import CannotJudge
from conformance.platforms import BROWSERS
from conformance.workers.targets import Target

BY_PYTHON_API = {"webgl": "moderngl", "moderngl": "moderngl", "opengl": "moderngl", "wgpu": "wgpu"}
BY_NAME = dict.fromkeys(("moderngl", "vispy", "pyglet", "raylib"), "moderngl") | {
    "wgpu": "wgpu",
    "pygfx": "wgpu",
}


def main(*arguments: str) -> None:
    try:
        with certify.make_context("certify", list(arguments)) as context:
            given = cast(CertifyOptions, context.params)
            targets = named_targets(given) or [make_target(name, given) for name in BUILT_IN_LIBRARIES]
    except (click.ClickException, CannotJudge):
        # `certify` itself will say what is wrong.
        return
    print(*sorted({extra for target in targets for extra in _extras(target)}))


def _extras(target: Target) -> Iterator[str]:
    name = target.label.lower()
    if target.is_command:
        return
    if name in BY_NAME:
        yield BY_NAME[name]
        return
    is_module, is_class = name in BROWSERS or name.endswith((*PLAIN_SUFFIXES, *BUILT_SUFFIXES)), ":" in name
    # What is neither is an installed name, which may be either.
    if is_module or not is_class:
        yield target.browser or "chromium"
    if not is_module:
        yield from (extra for api, extra in BY_PYTHON_API.items() if target.api in (None, api))
