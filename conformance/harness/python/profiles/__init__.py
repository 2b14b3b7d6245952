"""Performs each profile's steps on a target."""
