"""Tells failures apart by what the failing steps have in common. It runs no program."""
