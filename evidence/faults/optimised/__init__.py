"""Optimisations of the built-in engines. Each is right as it stands; faulty/ overrides a part of it."""
