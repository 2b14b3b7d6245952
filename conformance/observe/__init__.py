"""Watches GPU APIs from beneath, for the harness and the audit."""
