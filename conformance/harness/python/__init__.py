"""Runs programs on a Python target. harness.py is the entry."""
