"""`gpuconform init`"""

import json
import os
import re
from importlib.metadata import distribution
from pathlib import Path

import click

from conformance import kit
from conformance.cli.options import PATH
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
UNKNOWN_ACTION = "OWNER/gpuconform@REF"


@click.command()
@click.argument("directory", type=PATH, default=Path())
@click.option(
    "--language",
    type=click.Choice(list(ADAPTERS), case_sensitive=False),
    help="[default: that of the project]",
)
@click.option(
    "--action", metavar="OWNER/REPO@REF", help="Where CI gets gpuconform. [default: where this one came from]"
)
def init(directory: Path, language: str | None, action: str | None) -> None:
    """Writes a working adapter to start from, and a GitHub job that certifies it."""
    language = language or _first_present(directory, LANGUAGES) or "javascript"
    action = action or _installed_action() or UNKNOWN_ACTION
    if not ACTION.fullmatch(action):
        raise CannotJudge(f"--action {action!r:.80} is not OWNER/REPO@REF")
    adapter = ADAPTERS[language]
    target = f"{adapter}:Target" if language == "python" else adapter
    files = {Path(adapter): (KIT / "starters" / adapter).read_text(encoding="utf-8")}
    if language != "python":
        files[Path("gpuconform.d.ts")] = (KIT / "gpuconform.d.ts").read_text(encoding="utf-8")
    files[WORKFLOW] = _workflow(directory, language, action, target)
    if taken := [str(directory / name) for name in files if os.path.lexists(directory / name)]:
        raise CannotJudge(f"nothing was written, because {' and '.join(taken)} would be replaced")
    for name, text in files.items():
        write_atomically(directory / name, text)
        click.echo(printable(f"Wrote {directory / name}"))
    if action == UNKNOWN_ACTION:
        click.echo(f"In the job, put gpuconform's repository and version in the place of {UNKNOWN_ACTION}.")
    click.echo(f"Run `gpuconform certify {target}` beside it, and then put your engine's calls in it.")


def _first_present(directory: Path, by_file: dict[str, str]) -> str | None:
    return next((value for name, value in by_file.items() if (directory / name).is_file()), None)


def _installed_action() -> str | None:
    """pip records the repository and the commit that it installed from."""
    origin = json.loads(distribution("gpuconform").read_text("direct_url.json") or "{}")
    found = re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(\.git)?/?$", origin.get("url", ""))
    return f"{found[1]}@{origin['vcs_info']['commit_id']}" if found and "vcs_info" in origin else None


def _workflow(directory: Path, language: str, action: str, target: str) -> str:
    commands = [_first_present(directory, PYTHON_INSTALLS if language == "python" else NODE_INSTALLS)]
    if language != "python" and (commands[0] or language == "typescript"):
        # The project's own esbuild comes first, if it has one.
        commands.append("npm install --global esbuild")
    installs = "".join(f"      - run: {command}\n" for command in commands if command)
    template = (KIT / "starters/workflow.yml").read_text(encoding="utf-8")
    return template.format(installs=installs, action=action, target=target)
