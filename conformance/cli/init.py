"""`gpuconform init`"""

import os
import re
import shlex
from pathlib import Path

import click

from conformance import kit
from conformance.browser.bundling import INSTALL_HINT, NoEsbuild, find_esbuild
from conformance.cli.options import PATH
from conformance.cli.origin import installed_action, own_wheel, requirement
from conformance.files.reading import write_atomically
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable

KIT = Path(kit.__file__).parent
ADAPTERS = {
    "javascript": "gpuconform.adapter.mjs",
    "typescript": "gpuconform.adapter.ts",
    "python": "gpuconform_adapter.py",
}
# The first file that a project has decides.
LANGUAGES = {
    "tsconfig.json": "typescript",
    "package.json": "javascript",
    "pyproject.toml": "python",
    "setup.py": "python",
}
NODE_INSTALLS = {
    "pnpm-lock.yaml": "corepack enable && pnpm install --frozen-lockfile",
    "yarn.lock": "corepack enable && yarn install",
    "package-lock.json": "npm ci",
    "package.json": "npm install",
}
PYTHON_INSTALLS = dict.fromkeys(("pyproject.toml", "setup.py"), "pip install .")
WORKFLOW = Path(".github/workflows/gpuconform.yml")
ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+", re.A)
GL_DRIVER = "sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libgl1-mesa-dri"
ACTION_STEP = """\
      - uses: {action}
        with:
          targets: {target}
"""
UPLOAD_STEP = """\
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: gpuconform
          path: gpuconform-out
"""


@click.command()
@click.argument("directory", type=PATH, default=Path())
@click.option(
    "--language",
    type=click.Choice(list(ADAPTERS), case_sensitive=False),
    help="[default: that of the project]",
)
@click.option(
    "--action",
    metavar="OWNER/REPO@REF",
    help="The action that CI runs. [default: it installs the gpuconform that you have]",
)
def init(directory: Path, language: str | None, action: str | None) -> None:
    """Writes a working adapter to start from, and a GitHub job that certifies it."""
    language = language or _first_present(directory, LANGUAGES) or "javascript"
    action = action or installed_action()
    if action and not ACTION.fullmatch(action):
        raise CannotJudge(f"--action {action!r:.80} is not OWNER/REPO@REF")
    adapter = ADAPTERS[language]
    target = f"{adapter}:Target" if language == "python" else adapter
    files: dict[Path, str | bytes] = {Path(adapter): (KIT / "starters" / adapter).read_text(encoding="utf-8")}
    if language != "python":
        files[Path("gpuconform.d.ts")] = (KIT / "gpuconform.d.ts").read_text(encoding="utf-8")
    steps = _commands(_installs(directory, language))
    if action:
        steps += ACTION_STEP.format(action=action, target=target)
    else:
        extra = "moderngl" if language == "python" else "chromium"
        if not (package := requirement(extra)):
            wheel, content = own_wheel()
            files[Path(".github", wheel)], package = content, f".github/{wheel}[{extra}]"
        certify = [
            shlex.join(["pip", "install", package]),
            f"gpuconform certify {target} --out gpuconform-out",
        ]
        steps += _commands([GL_DRIVER, *certify] if language == "python" else certify) + UPLOAD_STEP
    files[WORKFLOW] = (KIT / "starters/workflow.yml").read_text(encoding="utf-8") + steps
    if taken := [str(directory / name) for name in files if os.path.lexists(directory / name)]:
        raise CannotJudge(f"nothing was written, because {' and '.join(taken)} would be replaced")
    for name, text in files.items():
        write_atomically(directory / name, text)
        click.echo(printable(f"Wrote {directory / name}"))
    if language != "python" and not _has_esbuild(directory / adapter):
        needs = "TypeScript" if language == "typescript" else "To import your engine by its package's name"
        click.echo(f"{needs} takes esbuild: {INSTALL_HINT}.")
    click.echo(f"Run `gpuconform certify {target}` beside it, and then put your engine's calls in it.")


def _first_present(directory: Path, by_file: dict[str, str]) -> str | None:
    return next((value for name, value in by_file.items() if (directory / name).is_file()), None)


def _has_esbuild(adapter: Path) -> bool:
    try:
        return bool(find_esbuild(adapter.absolute()))
    except NoEsbuild:
        return False


def _installs(directory: Path, language: str) -> list[str]:
    """Of the project itself."""
    own = _first_present(directory, PYTHON_INSTALLS if language == "python" else NODE_INSTALLS)
    commands = [own] if own else []
    if language != "python" and (own or language == "typescript"):
        # The project's own esbuild comes first, if it has one.
        commands.append("npm install --global esbuild")
    return commands


def _commands(commands: list[str]) -> str:
    return "".join(f"      - run: {command}\n" for command in commands)
