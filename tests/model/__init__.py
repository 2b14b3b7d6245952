"""Tests of the model. They take parameters but no fixtures, so that tests/mutation can call them directly."""
