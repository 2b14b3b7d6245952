"""What a target is made of, as its processes have told it: so that a certificate is for one version."""

import os
from pathlib import Path

from conformance.files.digests import digest_of
from conformance.files.protocol import Loaded
from conformance.workers.targets import Target


class Provenance:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.code: dict[str, str] = {}
        self.libraries: dict[str, str] = {}
        self.changed: set[str] = set()
        """What was not the same in every process."""

    def note_start(self) -> None:
        """Of a command, its program and its script, where it gives their paths. A later file may be a log."""
        words = (
            [word for word in self._target.argv if not word.startswith("-")]
            if self._target.is_command
            else []
        )
        files = [word for word in words[:2] if os.path.isfile(word)]  # noqa: PTH113 (Path raises on a long word)
        self.note(Loaded(code={word: digest_of(Path(word)) for word in files}))

    def note(self, loaded: Loaded) -> None:
        for known, told in ((self.code, loaded.code), (self.libraries, loaded.libraries)):
            self.changed.update(
                name for name, value in told.items() if known.setdefault(name, value) != value
            )
