"""Runs in the worker process, beside the target: performs programs and reports what happened."""
