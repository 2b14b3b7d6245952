"""A step between the judge and its own harnesses, which ends the worker before it cleans up."""

HALT = "halt"
HALTED = "halted before cleaning up"
"""The worker's last words. web/steps.js has them too."""
