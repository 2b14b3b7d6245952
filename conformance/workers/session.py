"""One target, restarted whenever it crashes or hangs."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conformance.files.gpus import chosen_gpu, require_kind
from conformance.files.harness_messages import HALT, HALTED
from conformance.files.programs import JsonObject
from conformance.files.protocol import DeclaredBinding, Loading
from conformance.files.reading import at
from conformance.files.spec import KINDS, VERSION
from conformance.judge import Plan
from conformance.judge.compare import NO_REPLY, Judgement, Violation, judge
from conformance.judge.versions import as_of
from conformance.messages.errors import CannotJudge
from conformance.workers.bindings import Binding, binding_of, within_sight
from conformance.workers.process import Crash, TargetProcess
from conformance.workers.provenance import Provenance
from conformance.workers.targets import Target
from refmodel.core.expectations import Mismatch

DEFAULT_TIMEOUT = 15.0
# Starting may take this long, and twice the timeout of a program on top.
START_SECONDS = 15
# Once a hang is known, finding its step need not wait as long each time.
HANG_SEARCH_SECONDS = 2


class Outcome(NamedTuple):
    plan: Plan
    judgement: Judgement
    stderr: str = ""
    crash: Crash | None = None
    problem: str | None = None
    """A crash that no clause is to blame for."""
    process: object = None
    """It is the same for all that ran in one process."""


class Session:
    def __init__(
        self, target: Target, timeout: float, stop: threading.Event | None = None, spec: str = VERSION
    ) -> None:
        self.target, self.timeout, self.spec = target, timeout, spec
        self.name = target.label
        self.bindings: list[Binding] = []
        self.loading: Loading | None = None
        self.notices: list[str] = []
        self._stop = stop or threading.Event()
        self._process: TargetProcess | None = None
        self._identity = object()
        self.provenance = Provenance(target)
        self.with_new_contexts: set[Binding] = set()
        """Those on which no engine gets a context or device that another has used."""

    def another(self) -> "Session":
        """On a process of its own, of the same target."""
        other = Session(self.target, self.timeout, self._stop, self.spec)
        other.provenance, other.bindings, other.name = self.provenance, self.bindings, self.name
        other.with_new_contexts = self.with_new_contexts
        return other

    def start(self) -> TargetProcess:
        if self._process is None:
            self._process, self._identity = TargetProcess(self.target, self._stop, self.provenance), object()
            handshake = self._process.shake_hands(START_SECONDS + 2 * self.timeout)
            self.name = handshake.name or self.name
            self.loading = None if self.target.is_command else handshake.loading
            self.notices = handshake.notices
            self._require_its_gpu(declared := self._on_its_api(handshake.bindings))
            self.bindings = self.bindings or self._bindings(declared)
        return self._process

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def restart(self) -> None:
        """The next program finds a new process. For a page, that is a new renderer in the same browser."""
        if not (self._process and self.loading and self.loading.language == "javascript"):
            return self.close()
        try:
            self._process.reload(START_SECONDS + 2 * self.timeout)
            self._identity = object()
        except Crash:
            self.close()

    def observe(
        self, work: Sequence[tuple[Binding, list[JsonObject]]], timeout: float | None = None
    ) -> Iterator[list[JsonObject]]:
        requests = ((binding.profile, binding.api, self._flagged(binding, steps)) for binding, steps in work)
        try:
            yield from self.start().run(requests, timeout or self.timeout)
        except Crash:
            self.close()
            raise

    def run(self, binding: Binding, plan: Plan, timeout: float | None = None) -> Outcome:
        """A crash or hang is blamed on the last step; blame.py finds the one that it belongs to."""
        try:
            [observations] = self.observe([(binding, plan.requests)], timeout)
        except Crash as crash:
            return self.crashed(plan, crash)
        return self.judged(binding, plan, observations)

    def judged(self, binding: Binding, plan: Plan, observations: list[JsonObject]) -> Outcome:
        judgement = judge(as_of(plan, self.spec), observations, binding.lacks)
        stderr = self._process.stderr if judgement.every_violation and self._process else ""
        return Outcome(plan, judgement, stderr, process=self._identity)

    def crashed(self, plan: Plan, crash: Crash) -> Outcome:
        """In the last step."""
        clause, mismatch = (
            as_of(plan, self.spec).steps[-1].clause,
            Mismatch("a result", f"the target {crash}"),
        )
        violation = Violation(clause, len(plan.steps) - 1, NO_REPLY, mismatch)
        return Outcome(
            plan, Judgement([violation], Counter([clause]), 0), crash.stderr, crash, None, self._identity
        )

    def survives_the_steps(self, binding: Binding, plan: Plan, timeout: float) -> bool:
        """Has the harness stop before it cleans up. A command cannot be asked to."""
        try:
            if not self.target.is_command:
                list(
                    self.start().run(
                        [(binding.profile, binding.api, [*plan.requests, {"op": HALT}])], timeout
                    )
                )
        except Crash as crash:
            self.close()
            return HALTED in crash.stderr
        return False

    def search_timeout(self, crash: Crash | None) -> float:
        return min(self.timeout, HANG_SEARCH_SECONDS) if crash and crash.is_hang else self.timeout

    def _flagged(self, binding: Binding, steps: list[JsonObject]) -> list[JsonObject]:
        return [steps[0] | {"newContext": True}, *steps[1:]] if binding in self.with_new_contexts else steps

    def _bindings(self, declared: list[DeclaredBinding]) -> list[Binding]:
        asked = self.target.kinds
        if not self.target.is_command:
            declared = within_sight(declared)
        with at(self.target.label):
            bindings = [binding_of(each, self.spec, [*asked] or KINDS) for each in declared]
        for kind in asked:
            if not any(kind in each.kinds for each in bindings):
                raise CannotJudge(f"{self.target.label} does not have the kind {kind}, which --kind asks for")
        return bindings

    def _on_its_api(self, declared: list[DeclaredBinding]) -> list[DeclaredBinding]:
        """The `texture` profile uses no API, and so stays."""
        api, offered = (
            self.target.api,
            dict.fromkeys(each.api for each in declared if each.profile != "texture"),
        )
        if api and api not in offered:
            others = f"; it has {', '.join(offered):.200}" if offered else ""
            raise CannotJudge(f"{self.target.label} has no profile on {api}, which --api asks for{others}")
        return [each for each in declared if api in (None, each.api) or each.profile == "texture"]

    def _require_its_gpu(self, declared: list[DeclaredBinding]) -> None:
        gpu = self.target.environment.get("GPUCONFORM_GPU") or chosen_gpu()
        with at(self.target.label):
            for each in declared:
                if each.profile != "texture":
                    require_kind(each.driver, gpu)
