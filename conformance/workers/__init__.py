"""Starts each target in a worker process, and speaks the protocol to it."""
