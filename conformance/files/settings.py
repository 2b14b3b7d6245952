"""gpuconform.toml, or the [tool.gpuconform] table of pyproject.toml. docs/ci.md describes them."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from conformance.files.gpus import CHOICES
from conformance.files.reading import at, read_toml, respelled
from conformance.files.records import WHOLE, Count, Record, validated
from conformance.files.spec import APIS, PROFILES, spelled
from conformance.files.versions import VERSIONS
from conformance.messages.errors import CannotJudge
from conformance.platforms import BROWSERS

# No argument, path or environment variable can hold a NUL.
Argument = Annotated[str, Field(pattern=r"^[^\u0000]*$")]
# TOML reads a version without quotes as a number.
AS_TEXT = BeforeValidator(lambda value: str(value) if type(value) is float else value)


class Settings(Record):
    """Defaults for the options of the same names, in gpuconform.toml or in [tool.gpuconform]."""

    model_config = ConfigDict(extra="forbid", alias_generator=lambda name: name.replace("_", "-"))

    targets: Annotated[list[Argument], Field(max_length=200)] | None = None
    command: Argument | None = None
    spec: Annotated[str, AS_TEXT] | None = None
    profiles: list[str] | None = None
    seed: Annotated[int, Field(ge=-(2**53), le=2**53), WHOLE] | None = None
    rounds: Count | None = None
    time_budget: Annotated[float, Field(ge=0)] | None = None
    jobs: Annotated[int, Field(ge=1, le=64), WHOLE] | None = None
    out: Argument | None = None
    known_failures: Argument | None = None
    timeout: Annotated[float, Field(gt=0, le=86400)] | None = None
    root: Argument | None = None
    api: str | None = None
    adapter: Argument | None = None
    browser: str | None = None
    gpu: str | None = None
    chromium: Argument | None = None
    firefox: Argument | None = None


KEYS = [name.replace("_", "-") for name in Settings.model_fields]
OWN_FILE, PYPROJECT = Path("gpuconform.toml"), Path("pyproject.toml")


def project_settings() -> Settings:
    """Those of the current directory."""
    if not OWN_FILE.is_file():
        return read_settings(PYPROJECT)
    if _table_in(PYPROJECT):
        raise CannotJudge(f"both {OWN_FILE} and [tool.gpuconform] of {PYPROJECT} have settings; keep one")
    return _settings(read_toml(OWN_FILE), str(OWN_FILE))


def read_settings(path: Path) -> Settings:
    """From a pyproject.toml."""
    return _settings(_table_in(path), f"{path} [tool.gpuconform]")


def _table_in(pyproject: Path) -> object:
    return _member(_member(read_toml(pyproject) if pyproject.is_file() else {}, "tool"), "gpuconform") or {}


def _settings(table: object, place: str) -> Settings:
    with at(place):
        table = respelled(table, KEYS, "setting") if isinstance(table, dict) else table
    settings = validated(table, Settings, place)
    with at(f"{place}: profiles"):
        settings.profiles = [spelled(name, PROFILES, "profile") for name in settings.profiles or ()]
    with at(f"{place}: spec"):
        settings.spec = None if settings.spec is None else spelled(settings.spec, VERSIONS, "version")
    with at(f"{place}: api"):
        settings.api = None if settings.api is None else spelled(settings.api, APIS, "API")
    with at(f"{place}: browser"):
        settings.browser = (
            None if settings.browser is None else spelled(settings.browser, BROWSERS, "browser")
        )
    with at(f"{place}: gpu"):
        settings.gpu = None if settings.gpu is None else spelled(settings.gpu, CHOICES, "choice")
    return settings


def _member(table: object, name: str) -> object:
    members = table.items() if isinstance(table, dict) else ()
    return next((value for key, value in members if key.lower() == name), None)
