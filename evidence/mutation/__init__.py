"""Mechanical mutation of the model and the Python backends. See `python -m evidence.mutation --help`."""
