"""Runs programs on targets, collects the results, and shrinks what fails."""
