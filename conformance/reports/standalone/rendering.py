"""Fills in a standalone reproducer's template. A filter keeps each value data in that language."""

import json
from pathlib import Path


def rendered(template: str, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        javascript=lambda value: json.dumps(value).replace("<", "\\u003c"),
        in_pre=lambda text: text.replace("&", "&amp;").replace("<", "&lt;"),
        python=ascii,
    )
    return environment.get_template(template).render(values)
