"""Tells when a pass repeats the one whose result its targets still hold."""

from collections.abc import Iterable, Sequence

from conformance.audit.python.contents import Content
from conformance.observe.python.events import Pass


class OpenPass:
    def __init__(self, targets: Sequence[Content], frame: int) -> None:
        for target in targets:
            target.is_rendered_often |= target.rendered_in == frame
            target.rendered_in = frame
        self.may_repeat = bool(targets) and all(target.is_rendered_often for target in targets)
        self._before = [(target.version, target.rendered_by) for target in targets]
        self._versions_read: list[int] = []

    def read(self, inputs: Iterable[Content]) -> None:
        self._versions_read += (each.version for each in inputs)

    def end(self, render_pass: Pass, targets: Sequence[Content], frame: int) -> bool:
        """Says whether it was a repeat, which leaves its targets' versions as they were."""
        inputs = render_pass.fingerprint, *self._versions_read
        rendered_by = (frame, hash(inputs)) if render_pass.is_repeatable else None
        is_repeat = rendered_by is not None and all(previous == rendered_by for _, previous in self._before)
        for target, (version, _) in zip(targets, self._before, strict=True):
            target.rendered_by = rendered_by
            if is_repeat:
                target.version = version
        return is_repeat
