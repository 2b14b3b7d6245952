"""Runs programs on targets, each in a process of its own, and shrinks what fails."""
