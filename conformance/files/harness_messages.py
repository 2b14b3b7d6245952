"""What only the judge and its own harnesses say to each other, beyond the protocol."""

HALT = "halt"
"""The step that ends the worker before it cleans up."""
HALTED = "halted before cleaning up"
"""The worker's last words. web/steps.js has them too."""
RELOAD = b'{"type": "reload"}\n'
"""The line that has the harness load a page again, in a new renderer process."""
OWN_FAILURE = "own-failure"
"""The type of the reply with which a harness says that it has failed, and the target has not."""
CLOSELY = "closely"
"""The `trace` of a step whose guilty call and adapter's lines are wanted. Such a program is not judged."""
