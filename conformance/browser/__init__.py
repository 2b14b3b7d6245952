"""Starts a browser, and serves pages to it."""
