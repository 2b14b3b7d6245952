"""A report as a badge."""

from html import escape

from conformance.files.report import (
    Report,
)
from conformance.messages.text import visible
from conformance.reports.wording import headline, summary, versions

COLORS = {"good": "#1a7f37", "mixed": "#8a6100", "bad": "#b84300"}
# Each text is stretched to this mean, so the badge does not depend on the viewer's fonts.
CHARACTER_WIDTH = 6
PADDING = 7


def badge_svg(report: Report) -> str:
    message, tone = headline(report)
    label = visible(f"gpuconform spec {versions(report):.40}")
    title = "; ".join(f"{target.name}: {summary(target)}" for target in report.targets)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_width(label) + _width(message)}" height="20" '
        f'role="img" aria-label="{escape(label)}: {message}" font-family="Verdana,DejaVu Sans,sans-serif" '
        f'font-size="11">\n<title>{escape(visible(title))}</title>\n'
        f"{_field(label, 0, '#444c56')}\n{_field(message, _width(label), COLORS[tone])}\n</svg>\n"
    )


def _width(text: str) -> int:
    return len(text) * CHARACTER_WIDTH + 2 * PADDING


def _field(text: str, left: int, color: str) -> str:
    return (
        f'<rect x="{left}" width="{_width(text)}" height="20" fill="{color}"/>'
        f'<text x="{left + PADDING}" y="14" fill="#fff" textLength="{len(text) * CHARACTER_WIDTH}" '
        f'lengthAdjust="spacingAndGlyphs">{escape(text)}</text>'
    )
