"""The harness for an engine's profiles. `runner.run_engine` is the way in."""
