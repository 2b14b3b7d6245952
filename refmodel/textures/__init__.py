"""Texture and its cache, and the oracles of `texture` and `cache`."""
