"""Tests of the model. They take parameters but no fixtures, so that mutation can call them directly."""
