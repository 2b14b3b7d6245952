"""Tells two versions of a file apart."""

from hashlib import sha256
from pathlib import Path

DIGEST_LENGTH = 16


def digest_of(file: Path) -> str:
    """A module that comes from an archive has no file of its own, and counts as empty."""
    return sha256(file.read_bytes() if file.is_file() else b"").hexdigest()[:DIGEST_LENGTH]
