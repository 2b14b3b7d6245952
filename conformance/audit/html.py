"""An audit as one self-contained page."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conformance.audit.collector import MEASURES
from conformance.audit.terminal import describe_resource, describe_run, describe_waste
from conformance.files.audit import Audit

MAX_BARS = 300


def audit_html(audit: Audit) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(grouped="{:,}".format, resource=describe_resource, waste=describe_waste)
    return environment.get_template("audit.html.jinja").render(
        audit=audit, run=describe_run(audit), measures=MEASURES, bars=_bars(audit)
    )


def _bars(audit: Audit) -> list[dict[str, int]]:
    """In a long run, a bar is the heaviest of several frames."""
    frames = [
        {**dict(frame), "number": index + 1, "warm_up": index < audit.warm_up_frames}
        for index, frame in enumerate(audit.frames)
    ]
    step = -(-len(frames) // MAX_BARS)
    return [
        max(frames[at : at + step], key=lambda frame: frame["bytes"]) for at in range(0, len(frames), step)
    ]
