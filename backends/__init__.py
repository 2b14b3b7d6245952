"""Real implementations of SPEC.md, for applications and as built-in targets."""
