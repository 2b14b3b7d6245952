"""Where this gpuconform was installed from, so that a CI job can install the same."""

import json
import re
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import gpuconform

from conformance.files.spec import TEXT


def installed_action() -> str | None:
    """A repository on GitHub is an action too."""
    origin = _origin()
    found = re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(\.git)?/?$", str(origin.get("url")))
    return f"{found[1]}@{_commit()}" if found and _commit() else None


def requirement(extra: str) -> str | None:
    """None if it came from this machine's own disk, which a job cannot reach."""
    origin, name = _origin(), f"gpuconform[{extra}]"
    if not origin:
        return f"{name}=={distribution('gpuconform').version}"
    if str(origin["url"]).startswith("file:"):
        return None
    return f"{name} @ git+{origin['url']}@{_commit()}" if _commit() else f"{name} @ {origin['url']}"


def own_wheel() -> tuple[str, bytes]:
    """The name and the content of a wheel of the installed files."""
    installed, content = distribution("gpuconform"), BytesIO()
    folders = [*(gpuconform.ROOT / each for each in gpuconform.PACKAGES), Path(gpuconform.__file__).parent]
    files = {
        file.relative_to(folder.parent).as_posix(): file.read_bytes()
        for folder in folders
        for file in sorted(folder.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    files["conformance/SPEC.md"] = TEXT.encode()
    stem = f"gpuconform-{installed.version}"
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = str(installed.read_text(name)).encode()
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in (*files, record)).encode()
    with ZipFile(content, "w", ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return f"{stem}-py3-none-any.whl", content.getvalue()


def _origin() -> dict[str, object]:
    """As an installer records it (PEP 610). There is none for a package from an index."""
    origin: dict[str, object] = json.loads(distribution("gpuconform").read_text("direct_url.json") or "{}")
    return origin


def _commit() -> str | None:
    control = _origin().get("vcs_info")
    return str(control["commit_id"]) if isinstance(control, dict) else None
