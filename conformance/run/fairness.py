"""Rules out that an engine's failure is the harness's doing, before the engine is blamed for it.

The harness may be unable to see what the engine draws. And engines take turns on one context, which keeps its
compiled shaders, so each sort of failure is tried once on a context that no engine has used.
"""

from collections.abc import Hashable

from conformance.causes.symptoms import manner_of
from conformance.files.spec import ENGINE_PROFILES
from conformance.run.sight import why_blind
from conformance.workers.bindings import Binding
from conformance.workers.blame import run_blamed
from conformance.workers.session import Outcome, Session

# A failure that comes and goes must not pass for one that a used context causes.
ROUNDS_OF_TRIES = 3


class Fairness:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._blindness: dict[Binding, str | None] = {}
        self._tried: set[tuple[Binding, Hashable]] = set()

    def doubts(self, binding: Binding, outcome: Outcome) -> bool:
        if binding.profile not in ENGINE_PROFILES or self._session.target.is_command or outcome.crash:
            return False
        return any((binding, each) not in self._tried for each in _sorts(outcome))

    def why_blind(self, binding: Binding) -> str | None:
        if binding not in self._blindness:
            self._blindness[binding] = why_blind(self._session, binding)
        return self._blindness[binding]

    def retried(self, binding: Binding, outcome: Outcome) -> Outcome:
        """If only a used context fails, the binding gets new ones from now on."""
        new = self._session.with_new_contexts
        if not self.doubts(binding, outcome):
            return outcome
        if binding in new or self._fails_by_reuse(binding, outcome):
            new.add(binding)
            return run_blamed(self._session, binding, outcome.plan)
        self._tried.update((binding, each) for each in _sorts(outcome))
        return outcome

    def _fails_by_reuse(self, binding: Binding, outcome: Outcome) -> bool:
        session, suspected = self._session, _sorts(outcome)
        for _ in range(ROUNDS_OF_TRIES):
            session.with_new_contexts.add(binding)
            suspected -= _sorts(session.run(binding, outcome.plan))
            session.with_new_contexts.remove(binding)
            if suspected:
                # The first of these may find the context new.
                session.run(binding, outcome.plan)
                suspected &= _sorts(session.run(binding, outcome.plan))
            if not suspected:
                return False
        return True


def _sorts(outcome: Outcome) -> set[Hashable]:
    return {(each.clause, each.field, manner_of(each)) for each in outcome.judgement.every_violation}
