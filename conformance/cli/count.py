"""`gpuconform count`"""

import json
import sys
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, cast

import click

from conformance.files.reading import parse_json
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable
from refmodel import MalformedCall, count_call

if TYPE_CHECKING:
    from conformance.files.programs import JsonObject

MAX_LINE_BYTES = 1 << 20


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--json", "as_json", is_flag=True, help='Print {"bytes", "payload", "kind", "clause"} for each call.'
)
def count(file: BinaryIO, as_json: bool) -> None:
    """Counts the calls in FILE (or - for standard input), one {"call", "args"} a line.

    A bad line is named on standard error, the rest are still counted, and the exit status is 2.
    """
    is_clean = True
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
        place = f"{getattr(file, 'name', '<stdin>')}: line {number}"
        if len(line) > MAX_LINE_BYTES:
            raise CannotJudge(f"{place}: longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
        try:
            text = line.decode("utf-8-sig").strip()
            if not text:
                continue
            counted = count_call(cast("JsonObject", parse_json(text, place)))
        except UnicodeDecodeError as error:
            raise CannotJudge(f"{place}: not UTF-8 text; save it as UTF-8") from error
        except (CannotJudge, MalformedCall) as error:
            cause = f"{place}: {error}" if isinstance(error, MalformedCall) else str(error)
            click.echo(f"gpuconform: {printable(cause)}", err=True)
            is_clean = False
            continue
        fields = {
            "bytes": counted.bytes,
            "payload": counted.payload,
            "kind": counted.kind,
            "clause": counted.clause,
        }
        print(json.dumps(fields) if as_json else "  ".join(f"{key} {value}" for key, value in fields.items()))
    sys.exit(0 if is_clean else 2)
